// Frames in words. `players` has `names` by seat, and `colours` by side.
import { cardsText, cardText, takenIn } from "./card.js";
import { el } from "./dom.js";
import { counted, say, phrase, words } from "./words.js";

export const sideOf = (players, seat) => seat % players.colours.length;
export const dot = (players, side) => el("span", { class: `dot side-${players.colours[side]}` });

/** One bot may hold several seats, and then they are told apart by number, from 1. */
export function seatName({ names }, seat) {
  return names.filter((name) => name === names[seat]).length > 1 ? `${names[seat]} (${seat + 1})` : names[seat];
}

/** Whether a side goes by two names. One bot that holds both its seats goes by one. */
function isPair({ names, colours }, side) {
  if (names.length === colours.length) return false;
  return names[side] !== names[side + 2] || names.filter((name) => name === names[side]).length > 2;
}

export function sideName(players, side) {
  if (isPair(players, side)) return say("and", { one: seatName(players, side), other: seatName(players, side + 2) });
  return players.names.length === players.colours.length ? seatName(players, side) : players.names[side];
}

/** A side's name as elements, so that each of a pair has its own room. */
export function sideLabel(players, side) {
  if (!isPair(players, side)) return isolated(sideName(players, side));
  return el("span", {}, phrase("and", { one: isolated(seatName(players, side)), other: isolated(seatName(players, side + 2)) }));
}

/** A sentence about a side, whose verb agrees with a pair. */
const aboutSide = (key, players, side) => phrase(isPair(players, side) ? `${key}Pair` : key, { name: sideLabel(players, side) });

export const isolated = (name) => el("bdi", { title: name }, name);

export function result(players, { places }) {
  const first = places.indexOf(1);
  return first === places.lastIndexOf(1) ? aboutSide("wonBy", players, first) : words.shared;
}

/** Where points decide, as at a site's evening, the side that has faulted can still be first. */
function aboutFault(players, { seat, fault, places }) {
  const key = places[sideOf(players, seat)] === 1 ? "faultedAhead" : "faulted";
  return phrase(key, { name: isolated(seatName(players, seat)), fault: words.faults[fault] });
}

export function caption(players, frame) {
  const name = (seat) => isolated(seatName(players, seat));
  switch (frame.kind) {
    case "deal":
      return frame.move ? words.dealt : phrase("roundBegins", { round: frame.round + 1, name: name(frame.turn) });
    case "challenge":
      return phrase("challenges", { name: name(frame.by), card: cardText(frame.card) });
    case "round":
      if (frame.side === null) return say("roundOver", { round: frame.round + 1 });
      return aboutSide("leftovers", players, frame.side);
    case "end":
      return frame.fault ? aboutFault(players, frame) : result(players, frame);
    default: {
      const parts = { name: name(frame.seat), card: cardText(frame.card), cards: cardsText(takenIn(frame)) };
      const isShort = frame.short || frame.kind === "short";
      return [phrase(frame.groups.length ? "takes" : "laysDown", parts), frame.sweep && ` ${words.swept}`, isShort && ` ${words.wasShort}`];
    }
  }
}

/** A round's points, side by side. `inFull` names the cards that scored. */
export function tallyTable(players, frame, inFull = false) {
  const note = (...text) => el("span", { class: "note" }, text);
  const rows = frame.tally.map((tally, side) => {
    const scoring = tally.scoring.map(([card, points]) => [el("span", { class: "scoring" }, cardText(card), points > 1 && `×${points}`), " "]);
    return el("tr", {},
      el("th", { scope: "row" }, dot(players, side), sideLabel(players, side)),
      el("td", {}, tally.in_cards, inFull && note(scoring)),
      el("td", {}, tally.for_sweeps, inFull && frame.sweeps[side] > 0 && note(counted("sweeps", frame.sweeps[side]))),
      el("td", {}, tally.for_most, inFull && note(counted("cards", frame.piles[side]))),
      el("td", {}, el("strong", {}, `+${tally.total}`)));
  });
  const titles = [say("round", { round: frame.round + 1 }), words.inCards, words.forSweeps, words.forMost, words.total];
  const head = el("tr", {}, titles.map((title) => el("th", { scope: "col" }, title)));
  return el("table", { class: "tally" }, el("thead", {}, head), el("tbody", {}, rows));
}
