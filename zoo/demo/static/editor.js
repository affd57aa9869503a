// A tab's stimulus, and the buttons that replace it. Undo brings back whatever was replaced.
export function editor(panel) {
  const field = panel.querySelector("[data-stimulus]");
  const undo = panel.querySelector("[data-undo]");
  const example = field.value;
  const earlier = [];
  let typing = false;

  function set(value) {
    field.value = value;
    typing = false;
    undo.ariaDisabled = !earlier.length;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function put(value) {
    if (value === field.value) return;
    earlier.push(field.value);
    set(value);
  }

  field.addEventListener("beforeinput", () => {
    if (!typing) earlier.push(field.value);
    typing = true;
    undo.ariaDisabled = false;
  });
  for (const button of panel.querySelectorAll("[data-put], [data-example]")) {
    button.onclick = () => put(button.dataset.put ?? example);
  }
  // A disabled button would drop the keyboard's focus.
  undo.ariaDisabled = true;
  undo.onclick = () => earlier.length && set(earlier.pop());
  return put;
}
