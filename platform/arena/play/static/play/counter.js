import { cardName, colourOf, rankText, suitText } from "../viewer/card.js";
import { el, unseen } from "../viewer/dom.js";
import { dot, isolated, sideName } from "../viewer/captions.js";
import { counted, phrase, words } from "../viewer/words.js";

const [RANKS, SUITS] = [[..."A23456789TJQK"], [..."CDHS"]];

/** What a perfect memory would know: the cards still to come, and the points in the piles. */
export function cardCounter(players, counter) {
  const cell = (card) => el("td", { class: colourOf(card[1]) },
    counter.unseen.includes(card) && [el("span", { "aria-hidden": "true" }, suitText(card[1])), unseen(cardName(card))]);
  return [
    el("table", {},
      el("caption", {}, words.unseen),
      el("thead", {}, el("tr", {}, RANKS.map((rank) => el("th", { scope: "col" }, rankText(rank))))),
      el("tbody", {}, SUITS.map((suit) => el("tr", {}, RANKS.map((rank) => cell(rank + suit)))))),
    counter.points.map((points, side) =>
      el("p", {}, dot(players, side), phrase("pointsSoFar", { name: isolated(sideName(players, side)), points: counted("points", points) }))),
  ];
}
