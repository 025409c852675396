// Previewing, applying and undoing changes.
import { all, make, on, one, parse, toast } from "./dom.js";
import { ask, holdingStill, show } from "./server.js";

const dialog = one("#preview");
const applyButton = one("#preview-apply");

// The "close" event waits for the next frame, and until then the button that opened the dialog would ignore its key.
function closing() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      resolve();
    });
    observer.observe(dialog, { attributeFilter: ["open"] });
  });
}

// Shows the change's effect. Gives what the preview had seen if the curator accepts it, and else null.
async function accepted(change) {
  const body = one("#preview-body");
  const waiting = make("div", { className: "stack tight" }, make("h2", {}, "Working out the effect…"), make("progress"));
  body.replaceChildren(waiting);
  applyButton.disabled = true;
  dialog.returnValue = "";
  dialog.showModal();
  body.focus();
  const closed = closing();
  const html = await Promise.race([ask("/parts/preview", { change }), closed]).catch((error) => {
    dialog.close();
    throw error;
  });
  if (!html) return null;
  body.replaceChildren(parse(html));
  const { seen, isChange } = body.firstElementChild.dataset;
  applyButton.disabled = isChange === undefined;
  applyButton.focus();
  await closed;
  return dialog.returnValue ? Number(seen) : null;
}

applyButton.addEventListener("click", () => dialog.close("apply"));

export async function commit(change, seen = Number(one("#screen").dataset.seen)) {
  try {
    const entry = await holdingStill(ask("/api/changes", { change, seen }));
    if (entry.number) one("#screen").dataset.seen = entry.number;
    return entry;
  } catch (error) {
    if (error.status === 409) await show();
    throw error;
  }
}

// `next` is the screen to show afterwards; "category" stands for the one that the change is about.
export async function makeChange(change, { direct, next } = {}) {
  const seen = direct === undefined ? await accepted(change) : undefined;
  if (seen === null) return;
  const from = location.href;
  toast("Applying…");
  const entry = await commit(change, seen).finally(() => one("#toasts").replaceChildren());
  for (const open of all("dialog[open]")) open.close();
  await show(next === "category" ? `/category?id=${encodeURIComponent(entry.categories[0])}` : next);
  if (!entry.number) return toast("That is how things stand already.");
  const button = make("button", { type: "button", className: "small" }, "Undo", make("kbd", { ariaHidden: true }, "u"));
  Object.assign(button.dataset, { change: JSON.stringify({ edit: "Undo", number: entry.number }), direct: "" });
  if (next) button.dataset.next = from;
  toast(`Done: ${entry.summary}.`, { button: entry.undoes ? null : button });
}

// At once for the change whose message still shows, and after a preview for any earlier one.
export function undo() {
  const offered = one("#toasts [data-change]");
  return offered ? makeChange(JSON.parse(offered.dataset.change), offered.dataset) : makeChange({ edit: "Undo" });
}

on("click", "[data-close]", (button) => button.closest("dialog").close());
