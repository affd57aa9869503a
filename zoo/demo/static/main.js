// Draws the page from its controls, whenever one changes or a reply comes.
//
// A tab has the `time` at which it opens, and three methods:
//   requests(state)       draws the stimulus and lists what to ask the server, or throws Advice
//   draw(state, answers)  draws the answers, and returns those that it showed
//   explain(error)        optionally, rewords a refusal that was written for programmers
import { Advice } from "./advice.js";
import { chessTab } from "./chess.js";
import { controls, page } from "./dom.js";
import { drawingTab } from "./drawing.js";
import { fromAddress, read, toAddress } from "./link.js";
import { savePicture } from "./picture.js";
import { Replies } from "./replies.js";
import { mean } from "./shares.js";
import { wordsTab } from "./words.js";

const WAITS = {
  working: "Remembering…",
  loading: "Loading the model. This takes a few seconds the first time…",
  offline: "The demo has stopped. Run zoo demo again, and this page will carry on.",
};

const choices = await (await fetch("/choices")).json();
const { steps, classSize } = choices;
const tabs = {};
for (const [name, create] of Object.entries({ chess: chessTab, words: wordsTab, drawing: drawingTab })) {
  tabs[name] = create(page.querySelector(`main [data-tab=${name}]`), choices);
  Object.assign(controls[`${name}-time`], { max: steps - 1, value: tabs[name].time });
}
const opening = read();
const replies = new Replies(render);
const [notice, detail] = ["#notice", "#detail"].map((id) => page.querySelector(id));

const firstOfClass = (subject) => subject - ((subject - 1) % classSize);

function render() {
  const state = read();
  for (const part of page.querySelectorAll("[data-tab]")) part.hidden = part.dataset.tab !== state.tab;
  for (const part of page.querySelectorAll("[data-view]")) part.hidden = part.dataset.view !== state.view;
  controls.next.textContent = state.view === "one" ? "New subject" : "New class";
  try {
    recall(tabs[state.tab], state);
  } catch (error) {
    if (!(error instanceof Advice)) throw error;
    replies.to([]);
    say(error.mistake ? "mistake" : "hint", error.message);
  }
}

function recall(tab, state) {
  const requests = tab.requests(state);
  if (!controls.subject.validity.valid) {
    throw new Advice(`A subject is a whole number from 1 to ${controls.subject.max}.`);
  }
  const subject = Number(state.subject);
  const first = firstOfClass(subject);
  const found = replies.to(requests.map((request) => ({ ...request, first })));
  const refusal = found.find((reply) => reply?.error)?.error;
  if (refusal) throw new Advice(tab.explain?.(refusal) ?? refusal);
  if (found.includes(undefined)) return say(replies.waiting, WAITS[replies.waiting]);

  const alone = state.view === "one";
  const answers = found.map(({ common, steps }) => {
    const now = steps[state[`${state.tab}-time`]];
    return { ...common, steps, recalls: alone ? [now[subject - first]] : now };
  });
  const shown = tab.draw(state, answers);
  const bits = shown.map(({ recalls }) => Math.round(mean(recalls, (r) => r.bits))).join(" and ");
  const models = [...new Set(shown.map(({ model }) => model))].join(" and ");
  const who = alone ? `Subject ${subject}` : `Subjects ${first} to ${first + classSize - 1}`;
  say("ready", "");
  detail.textContent = `${who} · age β ${shown[0].recalls[0].beta} (not days) · ${bits} bits kept · model: ${models}`;
}

function say(status, message) {
  page.dataset.status = status;
  controls.save.disabled = status !== "ready";
  detail.textContent = "";
  // A screen reader would say it again each time that it was set.
  if (notice.textContent !== message) notice.textContent = message;
}

function follow() {
  fromAddress(opening);
  render();
}

page.oninput = ({ target }) => {
  // Browsers limit how often the address may change, and a dragged slider would pass the limit.
  if (target.type !== "range") toAddress(opening);
  render();
};
page.onchange = () => toAddress(opening);
page.onsubmit = (event) => event.preventDefault();
controls.next.onclick = () => {
  const { subject, view } = controls;
  const now = subject.validity.valid ? subject.valueAsNumber : undefined;
  const next = view.value === "one" ? now + 1 : firstOfClass(now) + classSize;
  subject.value = next <= subject.max ? next : 1;
  subject.dispatchEvent(new Event("input", { bubbles: true }));
};
controls.save.onclick = () => {
  const { tab, view, subject } = read();
  savePicture(`${tab}-${view === "one" ? "subject" : "class-of"}-${subject}.png`);
};
addEventListener("hashchange", follow);
follow();
