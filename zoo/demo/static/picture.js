// The screen as a slide: the page without its tools, laid out at one size whatever the window's.
import { make, makeSvg, page } from "./dom.js";

const SIZE = { width: 1920, height: 1080 };

// A copy does not keep what its controls hold, so that is written into it.
function still() {
  const copy = page.cloneNode(true);
  const copied = [...copy.elements];
  [...page.elements].forEach((control, i) => {
    if (control.type === "range") copied[i].setAttribute("value", control.value);
    if (control.type === "radio") copied[i].toggleAttribute("checked", control.checked);
    if (control.type === "select-one") copied[i].replaceWith(control.selectedOptions[0].text);
    if (control.type === "textarea") copied[i].replaceWith(make("p", "list", control.value.replace(/[\s\p{Cc}]+/gu, " ")));
  });
  for (const tool of copy.querySelectorAll(".tool")) tool.remove();
  copy.classList.add("still");
  return copy;
}

export async function savePicture(name) {
  const rules = [...document.styleSheets[0].cssRules].map((rule) => rule.cssText).join("\n");
  const slide = makeSvg("svg", SIZE, makeSvg("style", {}, rules), makeSvg("foreignObject", SIZE, still()));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(slide))}`;
  await image.decode();
  const canvas = Object.assign(make("canvas", ""), SIZE);
  canvas.getContext("2d").drawImage(image, 0, 0);
  Object.assign(make("a", ""), { href: canvas.toDataURL(), download: name }).click();
}
