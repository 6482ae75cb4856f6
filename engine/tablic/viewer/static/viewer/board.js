// The card table. It draws one frame at a time, and knows no rules.
import { cardPiece, picture, takenIn } from "./card.js";
import { el, fill, icon, unseen } from "./dom.js";
import { fadeIn, mayMove, placesOf, slideAway, slideIn } from "./motion.js";
import { caption, dot, isolated, result, seatName, sideName, sideOf, tallyTable } from "./captions.js";
import { counted, say, words } from "./words.js";

const SLIDE_MS = 300;

/** How long a frame needs to be taken in, in milliseconds at normal speed. */
export function durationOf(frame) {
  if (frame.kind === "round") return 3500;
  if (frame.kind === "challenge" || frame.sweep) return 2000;
  return 900 + 350 * Math.min(frame.groups?.length ?? 0, 5);
}

const slot = (piece) => el("span", { class: "slot" }, piece);

export class Board {
  /** `near` sits at the bottom. With `seen`, other seats' hands lie face down. */
  constructor(players, { near = 0, seen = null } = {}) {
    Object.assign(this, { players, near, seen });
    this.seats = players.names.map((_, seat) => this.#seat(seat));
    const others = this.seats.map((_, step) => this.seats[(near + step) % this.seats.length].root).slice(1);
    this.stock = el("div", { class: "stock" });
    this.table = el("div", { class: "laid", role: "group", "aria-label": words.table });
    this.notice = el("div", { class: "announced" });
    this.strip = el("div", { class: "strip", "aria-hidden": "true" });
    this.caption = el("p", { class: "caption", "aria-live": "polite" });
    this.ghosts = el("div", { class: "ghosts", "aria-hidden": "true" });
    this.root = el("div", { class: "board" },
      el("div", { class: `felt seats-${this.seats.length}` },
        el("div", { class: "rivals" }, others),
        el("div", { class: "middle" }, this.stock, el("div", { class: "spread" }, this.table), this.notice),
        this.strip, this.caption, this.seats[near].root, this.ghosts));
  }

  /** With a `speed`, cards slide from the frame before. With `onPick`, the near hand and the table are buttons. */
  show(frame, { speed = 0, onPick = null } = {}) {
    const previous = this.frame;
    const before = speed && previous && frame !== previous && mayMove() ? placesOf(this.root) : null;
    this.frame = frame;
    this.seats.forEach((seat, number) => this.#showSeat(seat, number, number === this.near ? onPick : null));
    this.#showTable(onPick);
    this.#showStrip();
    fill(this.stock, el("span", { class: frame.stock ? "deck" : "deck none" }, picture(null)), el("span", { class: "count" }, unseen(words.stock, ": "), frame.stock));
    fill(this.notice, this.#announcement());
    if (frame !== previous) fill(this.caption, caption(this.players, frame));
    this.ghosts.replaceChildren();
    if (before) this.#move(previous, before, SLIDE_MS / speed);
  }

  #seat(seat) {
    const name = seatName(this.players, seat);
    const hand = el("div", { class: "hand", role: "group", "aria-label": say("hand", { name }) });
    const figures = el("span", { class: "seat-counts" });
    const plate = el("div", { class: "plate" }, el("span", { class: "who", title: name }, dot(this.players, sideOf(this.players, seat)), isolated(name)), figures);
    return { hand, figures, root: el("div", { class: seat === this.near ? "seat near" : "seat" }, plate, hand) };
  }

  #showSeat({ root, hand, figures }, seat, onPick) {
    const { frame } = this;
    const side = sideOf(this.players, seat);
    const isOpen = (card) => this.seen === null || this.seen === seat || (frame.kind === "challenge" && card === frame.card);
    const open = frame.hands[seat].filter((card) => card && isOpen(card));
    const backs = Array(frame.hands[seat].length - open.length).fill(null);
    fill(hand, [...backs, ...open].map((card) => slot(cardPiece(card, onPick))), backs.length > 0 && unseen(counted("cards", backs.length)));
    root.classList.toggle("to-act", frame.turn === seat);
    fill(figures,
      el("span", { class: "score", title: words.score }, unseen(words.score, ": "), frame.scores[side], frame.points?.[side] > 0 && el("small", {}, `+${frame.points[side]}`)),
      el("span", { class: "pile", title: words.pile }, picture(null), unseen(words.pile, ": "), frame.piles[side]),
      frame.sweeps[side] > 0 && el("span", { class: "sweeps", title: words.forSweeps }, icon("sweep"), unseen(words.forSweeps, ": "), frame.sweeps[side]));
  }

  #showTable(onPick) {
    const { table, card, kind } = this.frame;
    fill(this.table, table.map((each) => cardPiece(each, onPick)));
    if (kind !== "challenge" && card) this.table.querySelector(`[data-card="${card}"]`)?.classList.add("fresh");
    // The style sheet picks the number of rows that gives the largest cards.
    for (const rows of [1, 2, 3, 4, 5]) this.table.style.setProperty(`--in-${rows}`, Math.ceil(table.length / rows) || 1);
    this.root.style.setProperty("--crowd", Math.ceil(table.length / 7));
  }

  #showStrip() {
    const { frame } = this;
    const group = (cards, label, kind = "group") =>
      el("span", { class: kind, "--size": cards.length }, el("span", { class: "fan" }, cards.map((card) => slot(cardPiece(card)))), el("span", { class: "sum" }, label));
    const hasSums = frame.groups?.some(({ values }) => values.length);
    const groups = frame.groups?.map(({ cards, values }) => group(cards, values.join("+") || (hasSums && words.along))) ?? [];
    fill(this.strip,
      groups.length > 0 && [group([frame.card], "", "played"), icon("forward"), groups],
      frame.leftovers?.length > 0 && group(frame.leftovers, ""));
  }

  #announcement() {
    const { frame, players } = this;
    if (frame.kind === "round") return el("div", { class: "sheet" }, tallyTable(players, frame));
    if (frame.kind !== "end") return frame.sweep && el("div", { class: "stamp", "aria-hidden": "true" }, icon("sweep"), words.swept, icon("sweep"));
    const scores = frame.scores.map((score, side) => el("span", {}, dot(players, side), unseen(sideName(players, side), ": "), score));
    return el("div", { class: "sheet" }, el("p", { class: "result" }, result(players, frame)), el("p", { class: "final" }, scores));
  }

  /** The card is played, each group follows it in turn, and then the table closes up. */
  #move(previous, before, ms) {
    const { frame } = this;
    const groups = [...this.strip.querySelectorAll(".group")];
    const isNewTake = !(previous.kind === "short" && frame.kind === "move");
    const delayOf = (order) => ms * Math.min(order + 1, 5);
    const lastDelay = isNewTake && frame.groups?.length ? delayOf(groups.length - 1) + ms / 2 : 0;
    const source = (frame.kind === "deal" ? this.stock.firstChild : this.seats[frame.seat]?.hand)?.getBoundingClientRect();
    [...this.root.querySelectorAll(".card")].forEach((piece, index) => {
      const { card } = piece.dataset;
      const order = groups.indexOf(piece.closest(".group"));
      const isDealt = frame.kind === "deal" && !(frame.move && this.table.contains(piece));
      const from = isDealt ? source : (before.get(card) ?? (card && card === frame.card ? source : null));
      const delay = order >= 0 ? delayOf(order) : this.table.contains(piece) ? lastDelay : 0;
      if (from) slideIn(piece, from, ms, isDealt ? (index * ms) / 14 : delay);
    });
    if (isNewTake) groups.forEach((group, order) => fadeIn(group.lastChild, ms, delayOf(order)));
    if (this.notice.firstChild) fadeIn(this.notice, ms, lastDelay);
    this.#gather(previous, before, ms);
  }

  #gather(previous, before, ms) {
    const hasTaken = previous.kind === "move" && previous.groups.length > 0;
    const won = hasTaken ? [previous.card, ...takenIn(previous)] : (previous.leftovers ?? []);
    for (const card of won) {
      const pile = this.seats[hasTaken ? previous.seat : previous.side].figures.querySelector(".pile svg");
      slideAway(el("span", { class: "ghost" }, picture(card)), this.ghosts, before.get(card), pile.getBoundingClientRect(), ms * 1.3);
    }
  }
}
