import { el } from "./dom.js";
import { words } from "./words.js";

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers offer that clipboard only over HTTPS, and a classroom's site is often plain HTTP.
    const focused = document.activeElement;
    const field = el("textarea", { class: "unseen" }, text);
    focused.after(field);
    field.select();
    document.execCommand("copy");
    field.remove();
    focused.focus();
  }
}

export function copyButton(attributes, content, text) {
  const done = el("span", { class: "copied", role: "status" });
  async function onclick() {
    await copy(text());
    done.textContent = words.copied;
    setTimeout(() => done.replaceChildren(), 1500);
  }
  return el("span", { class: "copying" }, el("button", { type: "button", ...attributes, onclick }, content), done);
}

export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
