// The words tab: one subject's recall of a list, or a chart of who in the class recalled what.
import { Advice } from "./advice.js";
import { bar, make, styled } from "./dom.js";
import { editor } from "./editor.js";
import { mean, oneDecimal, percent } from "./shares.js";

// As many as a class's chart has room for.
const MOST_WORDS = 40;
// The share of a class that must recall an unseen word, at some time, for it to be their false memory.
const SHARED = 0.25;

const spaced = (word) => word.replaceAll("_", " ");

// A pasted list, less its markup and numbering. The commas around it keep it from being taken for a file's name.
function tidied(typed) {
  const text = typed
    .replace(/<\/?(b|i|u|em|strong)>/gi, "")
    .replace(/<\/?[a-z][^<>]*>|&#?\w+;/gi, ",")
    .replace(/\b\d+\b|^[ \t]*\(?[a-z][.)]\s/gim, ",");
  const count = text.match(/\p{L}[^\s,;/|]*/gu)?.length;
  if (!count) throw new Advice("Type some words to study, or choose one of the lists.", { mistake: false });
  if (count > MOST_WORDS) throw new Advice(`That is ${count} words. Keep to ${MOST_WORDS} or fewer.`);
  return `,${text},`;
}

function falseMemory({ stimulus, steps }) {
  const unseen = steps.flat().flatMap(({ recalled }) => recalled.filter((word) => !stimulus.includes(word)));
  const [commonest] = [...Map.groupBy(unseen, (word) => word).values()].sort((a, b) => b.length - a.length);
  const word = commonest?.[0];
  return steps.some((recalls) => mean(recalls, (r) => r.recalled.includes(word)) >= SHARED) ? word : undefined;
}

const aside = (title, words) =>
  words.length ? [make("p", "aside", make("b", "", `${title}: `), words.map(spaced).join(", "))] : [];

function ofOne({ stimulus, recalls: [{ seed, recalled, score }] }, known, lure) {
  const chips = recalled.map((word) => {
    if (stimulus.includes(word)) return make("li", "studied", spaced(word));
    const [kind, note] = word === lure ? ["lure", "false memory"] : ["intrusion", "not on the list"];
    return make("li", kind, spaced(word), make("small", "", note));
  });
  return [
    make("h2", "heading", `Subject ${seed} recalls ${score.studied} of ${known.length}`, make("small", "", "in this order")),
    chips.length ? make("ol", "said", ...chips) : make("p", "said", "Nothing comes back."),
    ...aside("Forgotten", known.filter((word) => !recalled.includes(word))),
  ];
}

function ofClass({ stimulus, recalls }, known, lure) {
  function row(kind, title, said) {
    const has = ({ recalled }) => recalled.some(said);
    const dots = recalls.map((r) => Object.assign(make("i", has(r) ? "yes" : ""), { title: `Subject ${r.seed}` }));
    const share = mean(recalls, has);
    return make("p", kind, make("span", "word", title), make("span", "dots", ...dots), bar(share), make("span", "count", `${percent(share)}%`));
  }
  const rows = [
    ...(lure ? [row("lure", `false memory: ${spaced(lure)}`, (word) => word === lure)] : []),
    ...known.map((seen) => row("studied", spaced(seen), (word) => word === seen)),
    row("intrusion", "others not on the list", (word) => word !== lure && !stimulus.includes(word)),
  ];
  const studied = oneDecimal(mean(recalls, ({ score }) => score.studied));
  return [
    make("h2", "heading", `The class recalls ${studied} of ${known.length}`, make("small", "", "each column is a subject")),
    styled(make("div", "chart", ...rows), { rows: rows.length }),
  ];
}

export function wordsTab(panel) {
  editor(panel);
  return {
    time: 0,

    // Past β 2, almost nobody recalls anything.
    requests: ({ words, pace }) => [
      { domain: "text", stimulus: tidied(words), options: { seconds: Number(pace) }, oldest: 2 },
    ],

    explain(error) {
      if (error.includes("reads as a sentence")) {
        return "That reads as a sentence, and this is a model of lists. To study its words, put a comma after each.";
      }
      if (error.includes("knows none")) return `${error} It knows everyday English, so check their spelling.`;
    },

    draw({ view }, [answer]) {
      const known = [...new Set(answer.stimulus)].filter((word) => !answer.unknown.includes(word));
      styled(panel, { words: answer.stimulus.length }).querySelector(".result").replaceChildren(
        ...(view === "one" ? ofOne : ofClass)(answer, known, falseMemory(answer)),
        ...aside("Left out, as the model does not know them", answer.unknown),
      );
      return [answer];
    },
  };
}
