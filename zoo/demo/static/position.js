// A position is 64 letters from a8 to h1, with "." for an empty square. This reads and writes its FEN.
import { Advice } from "./advice.js";

export const EMPTY = ".";
export const SQUARES = Array.from({ length: 64 }, (_, i) => "abcdefgh"[i % 8] + (8 - (i >> 3)));

const fields = (fen) => fen.trim().replace(/\s*\/\s*/g, "/").split(/\s+/);

export function fromFen(fen) {
  const [pieces] = fields(fen);
  if (!pieces) return Array(64).fill(EMPTY);
  const refuse = (fault) => new Advice(`${fault} Mend the FEN, or press Undo or Example.`);
  const stray = pieces.match(/[^kqrbnpKQRBNP1-8/]/u);
  if (stray) throw refuse(`“${stray[0]}” is neither a piece (K, Q, R, B, N or P) nor a gap (1 to 8).`);
  const ranks = pieces.replace(/\d/g, (count) => EMPTY.repeat(count)).split("/");
  if (ranks.length !== 8) throw refuse(`A board has 8 ranks with / between them, and this has ${ranks.length}.`);
  const odd = ranks.findIndex((rank) => rank.length !== 8);
  if (odd >= 0) throw refuse(`Rank ${8 - odd} needs 8 squares, and has ${ranks[odd].length}.`);
  return [...ranks.join("")];
}

// Whatever follows the pieces in an `earlier` FEN is kept.
export function toFen(position, earlier = "") {
  const ranks = position.join("").match(/.{8}/g).join("/");
  return [ranks.replace(/\.+/g, (gap) => gap.length), ...fields(earlier).slice(1)].join(" ");
}

// The same pieces over the same squares. A position is always dealt one way, so that a link shows it again.
export function shuffled(position) {
  const pieces = position.filter((letter) => letter !== EMPTY);
  let random = 1;
  const deal = () => {
    random = (random * 48271) % 2147483647;
    return pieces.splice(random % pieces.length, 1)[0];
  };
  return position.map((letter) => (letter === EMPTY ? EMPTY : deal()));
}
