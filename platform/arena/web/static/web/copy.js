// Puts a button that copies it after each element with `data-copy`, which is the button's text.
import { copyButton } from "../viewer/copying.js";
import { words } from "../viewer/words.js";

function addButtons() {
  for (const text of document.querySelectorAll("[data-copy]:not(:has(+ .copying))")) {
    words.copied = ` ${text.dataset.copied}`;
    text.after(copyButton({ id: `copy-${text.id}`, class: "plain" }, text.dataset.copy, () => text.textContent.trim()));
  }
}

addButtons();
document.addEventListener("htmx:afterSwap", addButtons);
