// Each tab edits a stimulus, and draws a recall. `time` is where its slider stands.
const $ = (id) => document.getElementById(id);
const make = (tag, fields) => Object.assign(document.createElement(tag), fields);

function afterTyping(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, 300);
  };
}

export function chessTab({ skills, pieces }, changed) {
  const picture = (letter) =>
    make("img", { alt: letter, src: `data:image/svg+xml,${encodeURIComponent(pieces[letter])}` });
  const squares = (fen) =>
    [...fen.trim().split(" ")[0].replaceAll("/", "").replace(/\d/g, (n) => ".".repeat(n))];
  const board = (tag, letters, marks = {}) =>
    Array.from({ length: 64 }, (_, i) => {
      const title = "abcdefgh"[i % 8] + (8 - (i >> 3));
      const className = `${(i + (i >> 3)) % 2 ? "dark" : ""} ${marks[title] ?? ""}`;
      const square = make(tag, { title, className });
      if (letters[i] in pieces) square.append(picture(letters[i]));
      return square;
    });
  let held = "Q";

  function edit() {
    const letters = Array.from({ length: 64 }, (_, i) => squares($("fen").value)[i] ?? ".");
    const buttons = board("button", letters);
    buttons.forEach((button, i) => {
      // A click empties a square that has a piece, and fills one that has none.
      button.onclick = () => {
        letters[i] = letters[i] === "." ? held : ".";
        const ranks = letters.join("").match(/.{8}/g).join("/");
        $("fen").value = ranks.replace(/\.+/g, (run) => run.length);
        edit();
        changed();
      };
    });
    $("board").replaceChildren(...buttons);
  }

  for (const letter of "KQRBNPkqrbnp") {
    const button = make("button", { ariaPressed: letter === held });
    button.append(picture(letter));
    button.onclick = () => {
      held = letter;
      for (const other of $("palette").children) other.ariaPressed = other === button;
    };
    $("palette").append(button);
  }
  for (const [name, skill] of Object.entries(skills)) {
    const text = `${skill}: has seen ${(skill * 250000).toLocaleString("en")} positions`;
    $("skill").append(new Option(text, name, true, true));
  }
  $("skill").onchange = changed;
  $("fen").oninput = afterTyping(() => (edit(), changed()));
  edit();
  return {
    time: 16,
    request: () => ({ model: $("skill").value, stimulus: $("fen").value }),
    draw: (step) =>
      $("recalled-board").replaceChildren(...board("div", squares(step.recalled), step.marks)),
  };
}

export function textTab(changed) {
  const signs = { studied: "", intruded: "+ ", omitted: "− ", unknown: "? " };
  const chip = (word, kind) => make("span", { textContent: signs[kind] + word, className: kind });
  $("words").oninput = afterTyping(changed);
  return {
    time: 12,
    request: () => ({ model: "text", stimulus: $("words").value }),
    draw({ stimulus, recalled, unknown }) {
      const lost = stimulus.filter((word) => !recalled.includes(word));
      $("recalled-words").replaceChildren(
        ...recalled.map((word) => chip(word, stimulus.includes(word) ? "studied" : "intruded")),
      );
      $("lost-words").replaceChildren(
        ...lost.map((word) => chip(word, unknown.includes(word) ? "unknown" : "omitted")),
      );
    },
  };
}

export function sketchTab({ labels, figure }, changed) {
  const pad = $("pad");
  const paint = (svg, strokes) =>
    svg.replaceChildren(
      ...strokes.map((stroke) => {
        const line = document.createElementNS(svg.namespaceURI, "polyline");
        line.setAttribute("points", [stroke[0], ...stroke].join(" "));
        return line;
      }),
    );
  const strokes = figure.map((stroke) => stroke.map(([x, y]) => [x + 72, y + 107]));
  const finish = () => (paint(pad, strokes), changed());
  const extend = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      pad.getScreenCTM().inverse(),
    );
    strokes.at(-1).push([x, y]);
    paint(pad, strokes);
  };

  pad.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    pad.setPointerCapture(event.pointerId);
    strokes.push([]);
    extend(event);
  };
  pad.onpointermove = (event) => event.isPrimary && pad.hasPointerCapture(event.pointerId) && extend(event);
  pad.onlostpointercapture = finish;
  $("undo").onclick = () => (strokes.pop(), finish());
  $("clear").onclick = () => (strokes.splice(0), finish());
  $("label").append(...labels.map((name) => new Option(name, name, false, name === "eyeglasses")));
  $("label").onchange = changed;
  paint(pad, strokes);
  return {
    time: 10,
    request: () => ({ model: "sketch", stimulus: strokes, context: $("label").value || null }),
    draw: (step) => paint($("recalled-drawing"), step.recalled),
  };
}
