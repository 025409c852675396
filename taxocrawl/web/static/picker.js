// Choosing categories by typing their names. The chosen ones are chips that hold hidden fields.
import { all, complain, make, on, one } from "./dom.js";
import { ask } from "./server.js";

const INPUT = ".picker [role=combobox]";
const searches = new WeakMap(); // an input -> its latest search

const listOf = (input) => one("[role=listbox]", input.parentElement);

function setOpen(input, isOpen) {
  listOf(input).hidden = !isOpen;
  input.ariaExpanded = isOpen;
  if (!isOpen) input.removeAttribute("aria-activedescendant");
}

function point(input, option) {
  for (const other of listOf(input).children) other.ariaSelected = other === option;
  input.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

async function suggest(input) {
  const typed = input.value;
  const { items } = await ask(`/api/categories?limit=12&q=${encodeURIComponent(typed)}`);
  if (input.value !== typed) return;
  const options = items.map(({ id, name, path }, n) => {
    const place = make("span", { className: "small muted" }, path.join(" › "));
    const option = make("li", { id: `${input.id}-${n}`, role: "option" }, make("bdi", {}, name), place);
    Object.assign(option.dataset, { id, name });
    return option;
  });
  listOf(input).replaceChildren(...(options.length ? options : [make("li", { className: "muted" }, "No such category")]));
  setOpen(input, document.activeElement === input);
  if (options.length) point(input, options[0]);
}

const search = (input) => searches.set(input, suggest(input).catch(complain));
const changed = (picker) => picker.dispatchEvent(new Event("input", { bubbles: true }));

function choose(input, { id, name }) {
  const picker = input.parentElement;
  for (const chip of all(".picked", picker)) {
    if (!("many" in picker.dataset) || one("input", chip).value === id) chip.remove();
  }
  const field = make("input", { type: "hidden", name: picker.dataset.name, value: id });
  const look = { type: "button", className: "chip picked", ariaLabel: `Remove ${name}` };
  input.before(make("button", look, field, make("bdi", {}, name)));
  input.value = "";
  setOpen(input, false);
  changed(picker);
}

// Takes the suggestion that is pointed at, once the suggestions have come. Tells whether there was one.
async function choosePointed(input) {
  await searches.get(input);
  const option = one("[aria-selected=true]", listOf(input));
  if (option) choose(input, option.dataset);
  return Boolean(option);
}

// Before a form is read: what is typed but not yet chosen counts too.
export async function settlePickers(form) {
  for (const input of all(INPUT, form)) {
    if (input.value.trim() && !(await choosePointed(input))) throw new Error(`There is no category “${input.value}”.`);
    const picker = input.parentElement;
    if ("required" in picker.dataset && !one(".picked", picker)) throw new Error("Choose a category.");
  }
}

on("input", INPUT, search);
on("click", INPUT, search);
on("focusout", INPUT, (input) => setOpen(input, false));
on("mousedown", ".picker [role=listbox]", (list, event) => {
  event.preventDefault();
  const option = event.target.closest("[role=option]");
  if (option) choose(one("[role=combobox]", list.parentElement), option.dataset);
});
on("click", ".picked", (chip) => {
  const picker = chip.parentElement;
  chip.remove();
  one("[role=combobox]", picker).focus();
  changed(picker);
});

on("keydown", INPUT, async (input, event) => {
  const isOpen = input.ariaExpanded === "true";
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    const pointed = isOpen && one("[aria-selected=true]", listOf(input));
    const next = pointed && (event.key === "ArrowDown" ? pointed.nextElementSibling : pointed.previousElementSibling);
    if (next) point(input, next);
    else if (!isOpen) search(input);
  } else if (event.key === "Enter" && (isOpen || input.value) && !event.isComposing) {
    event.preventDefault();
    const { many, required } = input.parentElement.dataset;
    const isAllThatIsAsked = required !== undefined && many === undefined;
    if ((await choosePointed(input)) && isAllThatIsAsked) input.form.requestSubmit();
  } else if (event.key === "Escape" && isOpen) {
    event.preventDefault();
    setOpen(input, false);
  } else if (event.key === "Backspace" && !input.value) {
    input.previousElementSibling?.click();
  }
});
