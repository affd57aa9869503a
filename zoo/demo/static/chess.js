// The chess tab: two players recall a position from a game, and the same pieces shuffled.
import { Advice } from "./advice.js";
import { boards } from "./board.js";
import { bar, controls, make, offer, styled } from "./dom.js";
import { editor } from "./editor.js";
import { EMPTY, fromFen, shuffled, toFen } from "./position.js";
import { mean, oneDecimal, percent } from "./shares.js";

const PLAYERS = { novice: "A novice", class_a: "A club player", expert: "An expert", master: "A master" };
const ORDERS = { game: "Game", shuffled: "Shuffled" };

export function chessTab(panel, { pieces }) {
  const { drawn, editable } = boards(pieces);
  const put = editor(panel);
  const show = editable(panel.querySelector("#board"), panel.querySelector("#palette"), (position) =>
    put(toFen(position, controls.fen.value)),
  );
  offer(controls.left, Object.entries(PLAYERS), "novice");
  offer(controls.right, Object.entries(PLAYERS), "master");

  const ofOne = ({ recalls: [{ recalled, marks }] }) =>
    drawn(fromFen(recalled), (square, name) => marks[name] && square.classList.add(marks[name]));

  const ofClass = ({ stimulus, recalls }) =>
    drawn(fromFen(stimulus), (square, name) => {
      const share = mean(recalls, ({ marks }) => marks[name] === "correct");
      if (square.firstChild) styled(square, { share }).append(make("span", "share", percent(share)));
    });

  function score(order, { recalls }, current) {
    const [correct, { pieces }] = [mean(recalls, ({ score }) => score.correct), recalls[0].score];
    const count = make("span", "count", make("b", "", oneDecimal(correct)), ` of ${pieces} right`);
    return make("p", order === current ? "current" : "", make("span", "", ORDERS[order]), bar(correct / pieces), count);
  }

  return {
    time: 0,

    requests({ fen, order, left, right, look }) {
      let game;
      try {
        game = fromFen(fen);
      } catch (advice) {
        show(fromFen(""), true);
        throw advice;
      }
      const positions = { game, shuffled: shuffled(game) };
      show(positions[order], order !== "game");
      if (game.every((letter) => letter === EMPTY)) {
        const how = order === "game" ? "Choose a piece" : "Switch to Game, choose a piece";
        throw new Advice(`The board is empty. ${how}, then a square to put it on.`, { mistake: false });
      }
      return [left, right].flatMap((player) =>
        Object.values(positions).map((position) => ({
          domain: "chess",
          stimulus: toFen(position),
          options: { player, seconds: Number(look) },
        })),
      );
    },

    draw: ({ order, view }, answers) =>
      [...panel.querySelectorAll("section > .result")].map((result, side) => {
        const own = { game: answers[2 * side], shuffled: answers[2 * side + 1] };
        const scores = Object.entries(own).map((entry) => score(...entry, order));
        result.replaceChildren((view === "one" ? ofOne : ofClass)(own[order]), make("div", "scores", ...scores));
        return own[order];
      }),
  };
}
