// The keyboard. An element with data-key is pressed or focused by that key, and those with data-row are moved among.
import { all, isShown, make, on, one } from "./dom.js";
import { arrival } from "./server.js";

const FIELD = "input:not([type=checkbox]), textarea, select";
const STEPS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };
const PREFIX_MS = 1500;
let prefixedAt = -Infinity;

// The first of each key. One that is hidden itself works all the same, unlike one inside something hidden.
function keyed() {
  const found = new Map();
  for (const element of all("#screen [data-key], .side [data-key]")) {
    const isUsable = !element.disabled && !element.parentElement.closest("[hidden]");
    if (isUsable && !found.has(element.dataset.key)) found.set(element.dataset.key, element);
  }
  return found;
}

function step(by) {
  const rows = all("main [data-row]").filter(isShown);
  const place = rows.indexOf(document.activeElement);
  rows[place < 0 ? 0 : place + by]?.focus();
  return rows.length > 0;
}

function fold(row, key) {
  const twist = one("button.twist", row.closest(".node"));
  if (twist?.ariaExpanded === String(key === "ArrowLeft")) twist.click();
  else if (key === "ArrowLeft") one("[data-row]", row.closest("ul").closest("li") ?? row.closest("li")).focus();
  else if (twist) step(1);
  return true;
}

// Tells whether the key meant something.
function press({ key, target, timeStamp, repeat }) {
  if (target.matches(FIELD)) {
    if (key === "Escape" && !(target.type === "search" && target.value)) target.blur();
    return key === "ArrowDown" && target.type === "search" && step(1);
  }
  const isPrefixed = timeStamp - prefixedAt < PREFIX_MS;
  prefixedAt = key === "g" ? timeStamp : -Infinity;
  const element = isPrefixed ? all("[data-go]").find((link) => link.dataset.go === key) : keyed().get(key);
  if (element?.matches(FIELD)) {
    element.focus();
    element.select();
  } else if (element && !repeat) element.click();
  if (element || isPrefixed) return Boolean(element);
  if ((key === "ArrowLeft" || key === "ArrowRight") && target.closest(".node")) return fold(target, key);
  const mayStep = key.startsWith("Arrow") ? target.matches("[data-row]") : !one("#inbox");
  return key in STEPS && mayStep && step(STEPS[key]);
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || event.metaKey || one("dialog[open]")) return;
  // Some keyboards write brackets with AltGr, which comes as both Ctrl and Alt.
  if (event.ctrlKey !== event.altKey) return;
  if (arrival && event.key.length === 1) pressOnArrival(event);
  else if (press(event)) event.preventDefault();
});

async function pressOnArrival({ key, timeStamp, repeat }) {
  while (arrival) await arrival;
  if (!repeat && !one("dialog[open]")) press({ key, timeStamp, target: document.activeElement });
}

on("click", ".skip", (link, event) => {
  event.preventDefault();
  one("main").focus();
});

on("click", "[data-focus]", (button) => one(button.dataset.focus)?.focus());

on("click", "[data-help]", () => {
  const rows = [...keyed()].map(([key, element]) => [[key], element.dataset.does]);
  if (one("main [data-row]") && !one("#inbox")) rows.push([["j", "k"], "Next and previous row"]);
  if (one(".tree")) rows.push([["→", "←"], "Unfold and fold"]);
  rows.push(...all("[data-go]").map((link) => [["g", link.dataset.go], `Go to ${one("span", link).textContent}`]));
  rows.push([["Esc"], "Leave a field or a dialog"]);
  const cells = ([keys, text]) => [make("dt", { className: "line" }, ...keys.map((key) => make("kbd", {}, key))), make("dd", {}, text)];
  one("#help-keys").replaceChildren(...rows.flatMap(cells));
  one("#help").showModal();
});
