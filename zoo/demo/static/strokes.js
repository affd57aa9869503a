// A drawing is a list of strokes, each a list of [x, y]. This draws one, and spells it for a link.
import { makeSvg } from "./dom.js";

export const spelled = (strokes) => strokes.map((stroke) => stroke.flat().join(".")).join("_");

export const fromSpelling = (text) =>
  text
    .split("_")
    .map((stroke) => [...stroke.matchAll(/(\d{1,4})\.(\d{1,4})/g)].map(([, x, y]) => [Number(x), Number(y)]))
    .filter((stroke) => stroke.length);

// A stroke's first point is doubled, so that a lone one shows as a dot.
export const lines = (strokes, kind) =>
  strokes.map((stroke) => makeSvg("polyline", { class: kind, points: [stroke[0], ...stroke].join(" ") }));

// The viewBox around some points, with a `margin` that is a share of its longer side.
export function around(points, margin) {
  if (!points.length) return [0, 0, 1, 1];
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const gap = margin * Math.max(width, height, 1);
  return [left - gap, top - gap, width + 2 * gap, height + 2 * gap];
}
