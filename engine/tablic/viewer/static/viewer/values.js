// What a bot said that its options were worth: on its cards, and as a list of the best few.
import { cardsText, cardText, takenIn } from "./card.js";
import { el, icon } from "./dom.js";
import { words } from "./words.js";

const LISTED = 3;
const language = document.documentElement.lang;
const plain = new Intl.NumberFormat(language, { maximumSignificantDigits: 3, useGrouping: false });
const scientific = new Intl.NumberFormat(language, { maximumSignificantDigits: 2, notation: "scientific" });
const isPlain = (size) => size === 0 || (size >= 0.001 && size < 100_000);
const valueText = (value) => (isPlain(Math.abs(value)) ? plain : scientific).format(value || 0).replace("-", "−");

/** The values of the move in a frame, best first, out of the decisions that the reader may see. */
export const valuesIn = (asked = []) => asked.findLast(({ values }) => values)?.values ?? [];

/** Puts each card's best value on it. The card that was just played lies on the table. */
export function drawValues(board, values) {
  for (const { card, value } of values) {
    const piece = board.root.querySelector(`.card[data-card="${card}"]`);
    if (!piece || piece.querySelector(".worth")) continue;
    piece.append(el("span", { class: value === values[0].value ? "worth best" : "worth" }, valueText(value)));
  }
}

/** The best few, and the move that was played wherever it stands. */
export function valueList(frame, values) {
  const taken = takenIn(frame);
  const isPlayed = ({ card, take }) => card === frame.card && take.length === taken.length && take.every((each) => taken.includes(each));
  const rows = values.filter((each, place) => place < LISTED || isPlayed(each)).map((each) => el("li", {},
    el("strong", {}, valueText(each.value)),
    el("span", {},
      cardText(each.card), each.take.length > 0 && [" ", icon("forward"), " ", cardsText(each.take)],
      isPlayed(each) && [" ", el("span", { class: "quiet" }, words.played)])));
  return el("ol", { class: "best-values", "aria-label": words.values }, rows);
}
