// What buttons and forms do, by their data attributes:
//   change: a change to make; edit: the same, completed by a form's fields. With direct, there is no preview.
//   post: a path of the API to post to. open: a dialog to show. more: further rows to fetch.
import { watch } from "./activity.js";
import { makeChange, undo } from "./changes.js";
import { all, complain, make, on, one, parse, toast } from "./dom.js";
import { settlePickers } from "./picker.js";
import { ask, show } from "./server.js";

const MOST_FILE_BYTES = 3_000_000; // in base64, the most that a request may have
const busy = new WeakSet();

// An element does one thing at a time, and its errors are shown.
export function act(type, selector, perform) {
  on(type, selector, async (element, event) => {
    event.preventDefault();
    if (busy.has(element)) return;
    busy.add(element);
    element.ariaBusy = true;
    const form = type === "submit" ? element : null;
    try {
      if (form) one(".error", form).hidden = true;
      if (form) await settlePickers(form);
      await perform(element);
    } catch (error) {
      complain(error, form);
    } finally {
      busy.delete(element);
      element.ariaBusy = null;
    }
  });
}

const READERS = {
  number: (field) => (field.value === "" ? null : Number(field.value)),
  checkbox: (field) => field.checked,
  optional: (field) => field.value || null,
  list: (field) => field.value.split(",").filter((part) => part.trim()),
  lines: (field) => field.value.split("\n").filter((line) => line.trim()),
};

export function fieldsOf(form) {
  const values = {};
  for (const field of all("[name]", form)) {
    values[field.name] = READERS[field.dataset.type ?? field.type]?.(field);
    if (values[field.name] === undefined) values[field.name] = field.value;
  }
  for (const picker of all(".picker[data-many]", form)) {
    values[picker.dataset.name] = all("[name]", picker).map((field) => field.value);
  }
  return values;
}

function changedTerms(form) {
  const changed = all("[data-term]", form).filter((field) => field.value !== field.defaultValue);
  const terms = changed.map((field) => [field.dataset.term, READERS.number(field)]);
  const added = one("[data-new-term]", form).value.trim();
  if (added) terms.push([added, Number(one("[data-new-weight]", form).value)]);
  if (!terms.length) throw new Error("Give a term another weight, or add one.");
  return Object.fromEntries(terms);
}

act("submit", "form[data-edit]", (form) => {
  const change = { ...JSON.parse(form.dataset.edit), ...fieldsOf(form) };
  if (change.edit === "SetTerms") change.terms = changedTerms(form);
  if (change.proposal) change.left_out = all("[data-page]:not(:checked)").map((box) => box.dataset.page);
  return makeChange(change, form.dataset);
});
act("click", "[data-change]", (button) => makeChange(JSON.parse(button.dataset.change), button.dataset));
act("click", "[data-undo]", undo);

async function post(element) {
  const answer = await ask(element.dataset.post, element.matches("form") ? fieldsOf(element) : {});
  element.closest("dialog")?.close();
  await watch(answer.state === "running" ? answer : null);
}
act("submit", "form[data-post]", post);
act("click", "button[data-post]", post);

act("submit", "form[data-import]", async (form) => {
  const [file] = form.elements.file.files;
  if (file.size > MOST_FILE_BYTES) throw new Error("This file is over 3 MB; use taxocrawl taxonomy import.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const change = await ask("/api/taxonomy/read", { name: file.name, content });
  await makeChange({ ...change, drop_added: form.elements.drop_added.checked });
});

act("click", "[data-export]", async () => {
  const href = URL.createObjectURL(new Blob([(await ask("/api/taxonomy")).text]));
  make("a", { href, download: "taxonomy.yaml" }).click();
  URL.revokeObjectURL(href);
});

act("click", "[data-copy]", async (button) => {
  await navigator.clipboard.writeText(button.dataset.copy);
  toast("Copied.");
});

act("click", "[data-more]", async (button) => {
  const rows = parse(await ask(button.dataset.more));
  const first = one("[data-row], a", rows);
  button.closest("li").replaceWith(rows);
  first?.focus();
});

act("click", "[data-unfold]", async (button) => {
  const item = button.closest("li");
  const isFolded = button.ariaExpanded === "false";
  if (!one("ul", item)) item.append(make("ul", {}, parse(await ask(button.dataset.unfold))));
  one("ul", item).hidden = !isFolded;
  button.ariaExpanded = isFolded;
});

on("click", "[data-open]", (button) => {
  const dialog = document.getElementById(button.dataset.open);
  one(".error", dialog).hidden = true;
  dialog.showModal();
  const first = one("input:not([type=hidden]), textarea, select", dialog);
  first.focus();
  first.select?.();
});

on("click", "[data-drop-term]", (button) => {
  const field = one("input", button.parentElement);
  field.value = 0;
  field.focus();
});

// A search form shows its results as it is filled in.
let typing;
function filter(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  clearTimeout(typing);
  return show(`${form.getAttribute("action")}?${query}`, form.dataset.filters).catch(complain);
}
on("input", "[data-filters]", (form, event) => {
  if (event.target.role === "combobox") return;
  clearTimeout(typing);
  typing = setTimeout(() => filter(form), 180);
});
on("submit", "[data-filters]", async (form, event) => {
  event.preventDefault();
  await filter(form);
  if (document.activeElement.type === "search") (one("a:has(mark)[data-row]") ?? one("[data-row]"))?.focus();
});
