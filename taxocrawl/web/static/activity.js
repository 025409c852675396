// Follows the background jobs and other people's changes, and keeps the live parts of a screen up to date.
import { make, one, sentence, toast } from "./dom.js";
import { ask, refreshLive } from "./server.js";

const BUSY_MS = 1000;
const IDLE_MS = 5000;
const DOING = { crawl: "Crawling", train: "Training", discover: "Discovering", relabel: "Relabelling", index: "Indexing" };
const UPKEEP = ["relabel", "index"];
const followed = new Set(); // the ids of jobs that were seen running
let timer;
let lastState = null;

function card(title, message, share) {
  const progress = make("progress", share === null ? {} : { value: share });
  progress.ariaLabel = title;
  return make("div", {}, make("b", {}, title), make("span", { className: "muted" }, sentence(message)), progress);
}

async function look(started) {
  const { latest, unsettled, crawling, jobs } = await ask("/api/activity");
  const running = jobs.filter((job) => job.state === "running");
  const cards = running.map((job) => card(DOING[job.kind], job.message, job.share));
  if (crawling && !running.some((job) => job.kind === "crawl")) cards.push(card(DOING.crawl, "Started elsewhere", null));
  one("#activity").replaceChildren(...cards);

  for (const job of jobs) {
    if (job.state === "running") followed.add(job.id);
    else if (followed.delete(job.id) && (job.state === "failed" || !UPKEEP.includes(job.kind))) {
      toast(`${job.kind}${job.state === "failed" ? " failed" : ""}: ${job.message}`, { bad: job.state === "failed" });
    }
  }
  const isBusy = cards.length > 0 || unsettled > 0;
  const state = `${latest} ${isBusy} ${jobs[0]?.id}`;
  const isNews = started !== undefined || isBusy || (lastState !== null && state !== lastState);
  if (!isNews || (await refreshLive())) lastState = state;
  return isBusy;
}

// `started` is given after an action: the job that it began, or null.
export async function watch(started) {
  if (started) followed.add(started.id);
  let isBusy = false;
  try {
    if (!document.hidden) isBusy = await look(started);
  } catch (error) {
    const text = error.status === 401 ? "Signed out. Open a new link." : "The server does not answer.";
    one("#activity").replaceChildren(make("div", { className: "down" }, text));
  }
  clearTimeout(timer);
  timer = setTimeout(watch, isBusy ? BUSY_MS : IDLE_MS);
}

document.addEventListener("visibilitychange", () => watch());
document.addEventListener("screen", () => watch());
