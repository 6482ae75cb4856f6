// The page brings its words, in the reader's language.
export const words = {};

const language = document.documentElement.lang;
const plurals = new Intl.PluralRules(language);
const decimals = new Intl.NumberFormat(language, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** The sentence as a list of pieces, since its parts may be elements. */
export function phrase(key, parts = {}) {
  return words[key].split(/%\((\w+)\)s/).map((piece, index) => (index % 2 ? parts[piece] : piece));
}

export const say = (key, parts) => phrase(key, parts).join("");
export const decimal = (number) => decimals.format(number);

export function counted(key, count) {
  return (words[key][plurals.select(count)] ?? words[key].other).replace("%(count)s", count);
}
