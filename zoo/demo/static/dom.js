// Making elements. A string among the children becomes text, and never markup.
export const page = document.getElementById("page");
export const controls = page.elements;
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, value);
  return element;
}

export const bar = (share) => styled(make("span", "bar"), { share });

// `options` are pairs of a value and its text.
export function offer(select, options, chosen) {
  select.append(...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
}
