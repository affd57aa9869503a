// The drawing tab: one drawing, recalled under two names.
import { Advice } from "./advice.js";
import { controls, make, makeSvg, offer } from "./dom.js";
import { editor } from "./editor.js";
import { pad, SIDE } from "./pad.js";
import { around, fromSpelling, lines, spelled } from "./strokes.js";

const CORNERS = [[0, 0], [SIDE, SIDE]];

function centred(strokes) {
  const [left, top, width, height] = around(strokes.flat(), 0.12);
  const place = (from, side) => Math.round(SIDE / 2 + ((from - side / 2) * SIDE) / Math.max(width, height));
  return strokes.map((stroke) => stroke.map(([x, y]) => [place(x - left, width), place(y - top, height)]));
}

const picture = ({ seed, recalled }, viewBox, ...beneath) =>
  makeSvg("svg", { viewBox, role: "img", "aria-label": `Subject ${seed}'s drawing` }, ...beneath, ...lines(recalled, "ink"));

// In the pad's own frame, which grows if the recall strays out of it.
const ofOne = ({ stimulus, recalls: [recall] }) =>
  make("div", "pad", picture(recall, around([...CORNERS, ...recall.recalled.flat()], 0), ...lines(stimulus, "ghost")));

function ofClass({ recalls }) {
  const tile = (recall) => make("div", "", make("small", "", recall.seed), picture(recall, around(recall.recalled.flat(), 0.1)));
  return make("div", "pad gallery", ...recalls.map(tile));
}

export function drawingTab(panel, { labels, figure }) {
  controls.strokes.value = spelled(centred(figure));
  const put = editor(panel);
  const show = pad(panel.querySelector("#pad"), (strokes) => put(spelled(strokes)));
  const names = [["", "nothing"], ...labels.toSorted().map((label) => [label, `“${label}”`])];
  offer(controls.first, names, "eyeglasses");
  offer(controls.second, names, "dumbbell");

  return {
    time: 11,

    requests({ strokes, first, second }) {
      const stimulus = fromSpelling(strokes);
      show(stimulus);
      if (new Set(stimulus.flat().map(String)).size < 2) {
        throw new Advice("Draw a simple shape on the pad, or press Example.", { mistake: false });
      }
      // From a near copy, to a gist that still has something of the drawing in it.
      const ages = { youngest: 0.01, oldest: 1.5 };
      return [first, second].map((label) => ({ domain: "sketch", stimulus, options: { context: label || null }, ...ages }));
    },

    explain: (error) => (error.includes("after simplifying") ? "That is too much detail for the model. Press Undo, or draw something simpler." : undefined),

    draw({ view }, answers) {
      panel.querySelectorAll("section > .result").forEach((result, side) => {
        result.replaceChildren((view === "one" ? ofOne : ofClass)(answers[side]));
      });
      return answers;
    },
  };
}
