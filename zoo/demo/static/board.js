// Drawing boards, and editing one by pointer or keyboard.
import { ARROWS, controls, make } from "./dom.js";
import { EMPTY, SQUARES } from "./position.js";

const KINDS = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

function nameOf(letter) {
  const kind = KINDS[letter.toLowerCase()];
  return kind ? `${letter in KINDS ? "black" : "white"} ${kind}` : "empty";
}

// `art` has each piece's SVG.
export function boards(art) {
  function pictures(letter) {
    if (letter === EMPTY) return [];
    const src = `data:image/svg+xml,${encodeURIComponent(art[letter])}`;
    return [Object.assign(make("img", ""), { src, alt: nameOf(letter), draggable: false })];
  }

  const squares = (tag) =>
    SQUARES.map((name, i) => {
      const square = make(tag, (i + (i >> 3)) % 2 ? "square dark" : "square");
      [square.dataset.file, square.dataset.rank] = name;
      return square;
    });

  // `decorate` is given each square and its name.
  function drawn(position, decorate) {
    const all = squares("div");
    all.forEach((square, i) => {
      square.append(...pictures(position[i]));
      decorate(square, SQUARES[i]);
    });
    const placed = SQUARES.flatMap((name, i) => (position[i] === EMPTY ? [] : `${nameOf(position[i])} ${name}`));
    return Object.assign(make("div", "board", ...all), { role: "img", ariaLabel: placed.join(", ") || "empty" });
  }

  // Returns the function that shows a position. `edited` is given each new one.
  function editable(board, palette, edited) {
    const buttons = squares("button");
    let shown = [];
    let locked = false;
    const place = (i, letter) => locked || edited(shown.with(i, letter));

    for (const letter of [..."KQRBNPkqrbnp", EMPTY]) {
      const title = letter === EMPTY ? "remove a piece" : nameOf(letter);
      const radio = { type: "radio", name: "piece", value: letter, checked: letter === "Q", ariaLabel: title };
      const label = make("label", "", Object.assign(make("input", ""), radio), pictures(letter)[0] ?? "✕");
      palette.append(Object.assign(label, { title }));
    }
    buttons.forEach((button, i) => {
      Object.assign(button, { type: "button", tabIndex: i ? -1 : 0 });
      button.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
      button.onclick = () => place(i, shown[i] === controls.piece.value ? EMPTY : controls.piece.value);
      button.onkeydown = (event) => {
        const { key } = event;
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (key in ARROWS) {
          const [file, row] = [(i % 8) + ARROWS[key][0], (i >> 3) + ARROWS[key][1]];
          if (file >= 0 && file < 8) buttons[8 * row + file]?.focus();
        } else if (key in art) place(i, key);
        else if (key === "Delete" || key === "Backspace") place(i, EMPTY);
        else return;
        event.preventDefault();
      };
    });
    board.append(...buttons);

    return (position, isLocked) => {
      buttons.forEach((button, i) => {
        if (position[i] !== shown[i]) button.replaceChildren(...pictures(position[i]));
        Object.assign(button, { ariaLabel: `${SQUARES[i]}, ${nameOf(position[i])}`, ariaDisabled: isLocked });
      });
      [shown, locked] = [position, isLocked];
      palette.inert = isLocked;
    };
  }

  return { drawn, editable };
}
