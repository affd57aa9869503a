// A square to draw on, by pointer or keyboard.
import { ARROWS, makeSvg } from "./dom.js";
import { lines } from "./strokes.js";

export const SIDE = 640;
// Nearer points would only lengthen the link.
const LEAST_MOVE = 4;
const KEY_MOVE = 20;

// Returns the function that shows a drawing. `edited` is given the drawing after each new stroke.
export function pad(svg, edited) {
  let strokes = [];
  let stroke;
  let pen = [SIDE / 2, SIDE / 2];

  function paint() {
    const nib = makeSvg("circle", { class: stroke ? "nib down" : "nib", cx: pen[0], cy: pen[1], r: 9 });
    svg.replaceChildren(...lines(stroke ? [...strokes, stroke] : strokes, "own"), nib);
  }

  function move(to) {
    pen = to.map((place) => Math.round(Math.min(Math.max(place, 0), SIDE)));
    const last = stroke?.at(-1);
    if (last && Math.hypot(pen[0] - last[0], pen[1] - last[1]) >= LEAST_MOVE) stroke.push(pen);
    paint();
  }

  function lower() {
    stroke = [pen];
    paint();
  }

  function lift() {
    if (!stroke) return;
    const drawing = [...strokes, stroke];
    stroke = undefined;
    edited(drawing);
  }

  function follow({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    move([x, y]);
  }

  svg.setAttribute("viewBox", `0 0 ${SIDE} ${SIDE}`);
  svg.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    lift();
    svg.setPointerCapture(event.pointerId);
    follow(event);
    lower();
  };
  svg.onpointermove = (event) => event.isPrimary && svg.hasPointerCapture(event.pointerId) && follow(event);
  svg.onlostpointercapture = (event) => event.isPrimary && lift();
  svg.onblur = lift;
  svg.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) move(pen.map((place, axis) => place + KEY_MOVE * ARROWS[event.key][axis]));
    else if (event.key === " " || event.key === "Enter") (stroke ? lift : lower)();
    else return;
    event.preventDefault();
  };

  return (drawing) => {
    strokes = drawing;
    paint();
  };
}
