import { el } from "./dom.js";
import { say, words } from "./words.js";

const quoted = (text) => (/^[\w./][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The seed, its hash, and how to check them, folded away until they are asked for. */
export function fairnessPanel({ seed, hash, published, record }) {
  const fact = (title, text) => [el("p", {}, title), el("pre", {}, text)];
  return el("details", { class: "box fairness small" }, el("summary", {}, words.checkDeal),
    fact(words.seed, seed),
    fact(published ? say("publishedHash", { when: published }) : words.hash, hash),
    fact(words.howToHash, `printf %s ${quoted(seed)} | sha256sum`),
    record && fact(words.howToVerify, `tablic verify ${quoted(record.name)}`),
    record?.url && el("a", { href: record.url, download: record.name }, words.download));
}
