// One question at a time, from a batch that the server has rendered.
import { act, fieldsOf } from "./actions.js";
import { commit } from "./changes.js";
import { all, one, toast } from "./dom.js";
import { show } from "./server.js";

const MOST_SKIPPED = 400;
const answers = []; // each with its question's element and the number of its change
let skipped = [];
let isSaving = false;

const current = () => one(".question:not([hidden])");

function turnTo(question) {
  for (const other of all(".question")) other.hidden = other !== question;
  question?.focus({ preventScroll: true });
  scrollTo(0, 0);
  one("#answered").textContent = answers.length ? `${answers.length} answered so far.` : "";
}

async function advance() {
  const next = current().nextElementSibling;
  if (next) return turnTo(next);
  const ids = new Set([...one("#review").dataset.skipped.split(","), ...skipped].filter(Boolean));
  skipped = [];
  await show(ids.size ? `/review?skip=${[...ids].slice(-MOST_SKIPPED)}` : "/review");
  turnTo(current());
}

// A key pressed while an answer is being stored would be about a page that has not been seen.
function inTurn(perform) {
  return async (element) => {
    if (isSaving) return;
    isSaving = true;
    await perform(element).finally(() => (isSaving = false));
  };
}

async function answer(categories) {
  const question = current();
  const entry = await commit({ edit: "Answer", url: question.dataset.url, categories });
  if (entry.number) answers.push({ question, number: entry.number });
  await advance();
}

act("click", "[data-answer]", inTurn((button) => answer([button.dataset.answer].filter(Boolean))));

act("submit", "[data-answers]", inTurn(async (form) => {
  const { categories } = fieldsOf(form);
  form.closest("dialog").close();
  for (const chip of all(".picked", form)) chip.remove();
  await answer(categories);
}));

act("click", "[data-skip]", inTurn(() => {
  skipped.push(current().dataset.id);
  return advance();
}));

act("click", "[data-unanswer]", inTurn(async () => {
  if (!answers.length) return toast("There is no answer to take back.");
  const { question, number } = answers.at(-1);
  await commit({ edit: "Undo", number });
  answers.pop();
  if (!question.isConnected) current().before(question);
  turnTo(question);
}));
