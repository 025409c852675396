// Asking the server, and showing what it renders.
import { all, complain, on, one } from "./dom.js";

async function reach(path, options) {
  try {
    return await fetch(path, options);
  } catch {
    throw new Error("The server does not answer. Is taxocrawl serve still running?");
  }
}

// Gives JSON from the API, and HTML from elsewhere. With a body, it is a POST.
export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await reach(path, body === undefined ? {} : post);
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = await (isJson ? response.json() : response.text());
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error?.message ?? response.statusText), { status: response.status });
}

const WHOLE = "#screen, #nav";
let newest = 0;

// Fetch a screen, and put its parts that match `selector` in the place of those shown.
async function swap(url, selector, isStillWanted) {
  const response = await reach(url);
  const fetched = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!isStillWanted()) return false;
  if (!one("#screen", fetched)) return location.assign(url);
  const focused = document.activeElement;
  for (const old of all(selector)) {
    const fresh = fetched.getElementById(old.id);
    if (!fresh || fresh.isEqualNode(old)) continue;
    const { scrollTop, scrollLeft } = old;
    old.replaceWith(fresh);
    fresh.scrollTo(scrollLeft, scrollTop);
  }
  if (!focused.isConnected) twinOf(focused)?.focus({ preventScroll: true });
  document.title = fetched.title;
  return true;
}

function twinOf(element) {
  if (element.id) return document.getElementById(element.id);
  const mark = ["href", "data-change", "data-open", "data-post"].find((name) => element.hasAttribute(name));
  return mark && all(`main [${mark}]`).find((other) => other.getAttribute(mark) === element.getAttribute(mark));
}

let holds = 0;

// No live part is refreshed until `work` has ended.
export function holdingStill(work) {
  holds++;
  return work.finally(() => holds--);
}

// Show a screen afresh, or only its part with the id `part`.
export async function show(url = location.href, part = null) {
  const isElsewhere = new URL(url, location).href !== location.href;
  const turn = ++newest;
  if (!(await holdingStill(swap(url, part ? `#${part}` : WHOLE, () => turn === newest)))) return;
  if (isElsewhere) history[part ? "replaceState" : "pushState"](null, "", url);
  if (part) return;
  if (isElsewhere) scrollTo(0, 0);
  if (document.activeElement === document.body) one("main").focus({ preventScroll: true });
  document.dispatchEvent(new Event("screen"));
}

// Links are followed without loading a new document, in which a quick curator's next keys would be lost.
export let arrival = null;

on("click", "a[href^='/']:not([target], [href^='/api/'])", (link, event) => {
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  link.blur();
  const own = show(link.href).catch(complain).finally(() => {
    if (arrival === own) arrival = null;
  });
  arrival = own;
});

// Bring up to date the parts that hold nothing typed. Tells whether it did.
// One marked "screen" stands in for a whole screen, dialogs included, as the empty inbox does.
export async function refreshLive() {
  const turn = newest;
  const isWanted = () => !holds && turn === newest;
  return isWanted() && swap(location.href, one("[data-live=screen]") ? WHOLE : "[data-live]", isWanted);
}

addEventListener("popstate", () => show().catch(complain));
