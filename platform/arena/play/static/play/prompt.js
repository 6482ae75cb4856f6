// The line under the table, and its buttons.
import { el, fill } from "../viewer/dom.js";

const [text, actions] = ["prompt", "actions"].map((id) => document.getElementById(id));
let usesKeys = false;
addEventListener("keydown", () => (usesKeys = true));
addEventListener("pointerdown", () => (usesKeys = false));

export function button(name, content, onclick, { plain = false, disabled = false } = {}) {
  return el("button", { type: "button", name, class: plain && "plain", disabled, onclick }, content);
}

export function ask(words, buttons = [], tone = "") {
  const focused = actions.contains(document.activeElement) && document.activeElement.name;
  fill(text, words).className = tone;
  fill(actions, buttons);
  // On a short screen the buttons may lie below its edge.
  if (text.textContent && text.parentNode.getBoundingClientRect().bottom > innerHeight) text.parentNode.scrollIntoView({ block: "end" });
  if (focused) (actions.querySelector(`[name=${focused}]:enabled`) ?? text).focus({ preventScroll: true });
}

/** Brings a keyboard back to what is next, unless the person has gone elsewhere on the page. */
export function offerFocus(element = actions.querySelector("button")) {
  if (usesKeys && [text, document.body].includes(document.activeElement)) element?.focus({ preventScroll: true });
}
