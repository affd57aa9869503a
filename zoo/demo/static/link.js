// The page's state is its named controls. The address keeps those that differ from the opening screen.
import { controls } from "./dom.js";

export function read() {
  const names = [...controls].map((control) => control.name).filter(Boolean);
  return Object.fromEntries(names.map((name) => [name, controls[name].value]));
}

export function toAddress(opening) {
  const changed = Object.entries(read()).filter(([name, value]) => value !== opening[name]);
  history.replaceState(null, "", changed.length ? `#${new URLSearchParams(changed)}` : location.pathname);
}

export function fromAddress(opening) {
  const linked = new URLSearchParams(location.hash.slice(1));
  for (const [name, usual] of Object.entries(opening)) {
    const wanted = linked.get(name) ?? usual;
    controls[name].value = wanted;
    // A control does not take a value that it does not offer.
    if (controls[name].value !== wanted) controls[name].value = usual;
  }
}
