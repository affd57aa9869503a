// The slider and the tabs. One request ages a trace to every step, so the slider asks for nothing.
import { chessTab, sketchTab, textTab } from "./tabs.js";

const $ = (id) => document.getElementById(id);
const choices = await (await fetch("/choices")).json();
const tabs = {
  chess: chessTab(choices, () => ask("chess")),
  text: textTab(() => ask("text")),
  sketch: sketchTab(choices, () => ask("sketch")),
};
let current;
let seed = 1;

async function ask(name) {
  const tab = tabs[name];
  const { model, ...request } = tab.request();
  const turn = (tab.turn = Symbol());
  tab.reply = undefined;
  show();
  const reply = await fetch(`/fade/${model}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...request, seed }),
  })
    .then((response) => response.json())
    .catch(() => ({ error: "There is no answer. Is zoo demo still running?" }));
  if (turn === tab.turn) {
    Object.assign(tab, { reply, seed });
    show();
  }
}

function show() {
  const { reply, time, draw } = tabs[current];
  const step = reply?.[time];
  $(current).ariaBusy = !reply;
  $(current).classList.toggle("failed", Boolean(reply?.error));
  $("status").className = reply?.error ? "error" : "";
  $("status").textContent = step
    ? `${step.bits.toFixed(0)} bits left, at β ${step.beta}. ${step.summary}.`
    : (reply?.error ?? "Remembering…");
  if (step) draw(step);
}

function open(name) {
  current = name;
  for (const button of document.querySelectorAll("[data-tab]")) {
    button.ariaSelected = button.dataset.tab === name;
    $(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
  $("time").value = tabs[name].time;
  if (tabs[name].seed === seed) show();
  else ask(name);
}

for (const button of document.querySelectorAll("[data-tab]")) {
  button.onclick = () => open(button.dataset.tab);
}
$("time").oninput = () => {
  tabs[current].time = $("time").valueAsNumber;
  show();
};
$("subject").onclick = () => {
  seed += 1;
  ask(current);
};
open("chess");
