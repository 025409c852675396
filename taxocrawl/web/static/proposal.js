// Ties a proposal's list of pages to its map.
import { all, on, one } from "./dom.js";

const pointOf = (url) => all(".map circle").find((point) => point.dataset.url === url);

on("change", "[data-page]", (box) => {
  pointOf(box.dataset.page)?.classList.toggle("left-out", !box.checked);
  const count = all("[data-page]:not(:checked)").length;
  one("#unticked").textContent = count ? `${count} page${count === 1 ? "" : "s"} left out` : "";
});

for (const type of ["focusin", "mouseover"]) {
  on(type, ".ticks li", (row) => {
    one(".map .pointed")?.classList.remove("pointed");
    pointOf(one("[data-page]", row)?.dataset.page)?.classList.add("pointed");
  });
}

// In another tab, so that what is typed and unticked here is kept.
on("click", ".map circle", (point) => open(`/page?url=${encodeURIComponent(point.dataset.url)}`));

on("click", "[data-fill]", (button) => {
  const field = document.getElementById(button.dataset.fill);
  field.value = button.value;
  field.focus();
});

document.addEventListener("screen", () => {
  const current = one("#inbox [aria-current]");
  if (!current) return;
  const [list, shown] = [current.parentElement, current].map((element) => element.getBoundingClientRect());
  current.parentElement.scrollBy(shown.left - list.left - 40, shown.top - list.top - list.height / 2);
});
