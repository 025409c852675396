// Finding and making elements. Text is only ever set as text, and HTML only ever comes from this server's templates.
export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const isShown = (element) => element.getClientRects().length > 0;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function parse(html) {
  return make("template", { innerHTML: html }).content;
}

// Listens on the document, so that it outlasts a screen that is swapped.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

const TOAST_MS = 9000;

// A message takes the place of the last one.
export function toast(text, { bad = false, button = null } = {}) {
  const shown = make("div", { className: bad ? "toast bad" : "toast" }, make("span", {}, sentence(text).slice(0, 400)));
  if (button) shown.append(button);
  one("#toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_MS * (bad ? 2 : 1));
}

// Beside the form that it is about, or else as a message.
export function complain(error, form) {
  const place = form?.isConnected && isShown(form) && one(".error", form);
  if (place) Object.assign(place, { textContent: sentence(error.message), hidden: false });
  else toast(error.message, { bad: true });
}
