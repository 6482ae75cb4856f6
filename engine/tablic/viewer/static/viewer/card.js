import { el, svg, unseen } from "./dom.js";
import { say, words } from "./words.js";

const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };

export const cardName = ([rank, suit]) => say("card", { rank: words.ranks[rank], suit: words.suits[suit] });
export const rankText = (rank) => (rank === "T" ? "10" : rank);
export const suitText = (suit) => `${SYMBOLS[suit]}\ufe0e`; // the selector keeps phones from drawing an emoji
export const colourOf = (suit) => ("DH".includes(suit) ? "red" : "black");

export function picture(card) {
  return svg("svg", { viewBox: "0 0 100 140", "aria-hidden": "true" }, svg("use", { href: `#card-${card ?? "back"}` }));
}

/** A card on the table, or with null a back. Given `onPick`, it is a button. */
export function cardPiece(card, onPick) {
  if (!card) return el("span", { class: "card" }, picture(null));
  const named = { class: "card", "data-card": card, "aria-label": cardName(card) };
  if (!onPick) return el("span", { ...named, role: "img" }, picture(card));
  return el("button", { ...named, type: "button", "aria-pressed": "false", onclick: () => onPick(card) }, picture(card));
}

/** A card in a sentence. */
export function cardText(card) {
  const short = el("span", { "aria-hidden": "true" }, rankText(card[0]), suitText(card[1]));
  return el("span", { class: `named ${colourOf(card[1])}` }, short, unseen(cardName(card)));
}

export const cardsText = (cards) => cards.map((card, index) => [index > 0 && " ", cardText(card)]);
export const takenIn = (frame) => frame.groups?.flatMap((group) => group.cards) ?? [];
