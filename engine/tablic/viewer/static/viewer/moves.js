// The moves of the round on show, each a link.
import { cardsText, cardText } from "./card.js";
import { el, fill, icon, unseen } from "./dom.js";
import { caption, dot, seatName, sideOf } from "./captions.js";
import { decimal, say, words } from "./words.js";

export class MoveList {
  /** `viewer` has `game`, `frames`, `marks`, `askedAt(frame)` and `linkTo(at, attributes, content)`. */
  constructor(viewer) {
    this.viewer = viewer;
    this.rounds = el("span", { class: "rounds" });
    this.list = el("ol");
    this.root = el("section", { class: "box moves" }, el("header", {}, el("h2", {}, words.moves), this.rounds), this.list);
  }

  forget() {
    this.round = null;
  }

  show(at, hidesLater = false) {
    const { round } = this.viewer.frames[at];
    if (round !== this.round) this.#showRound(round);
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    for (const [index, each] of this.rows) each.hidden = hidesLater && index > at;
    [...this.rounds.children].forEach((link, number) => (link.hidden = hidesLater && number > round));
    const row = this.rows.get(at);
    row.firstChild.setAttribute("aria-current", "step");
    // Not scrollIntoView, which would also scroll the page.
    const { scrollTop, clientHeight } = this.list;
    const isInView = row.offsetTop >= scrollTop && row.offsetTop + row.offsetHeight <= scrollTop + clientHeight;
    if (!isInView) this.list.scrollTop = row.offsetTop - clientHeight / 2;
  }

  #showRound(round) {
    const { frames } = this.viewer;
    const hadFocus = this.rounds.contains(document.activeElement);
    this.round = round;
    this.rows = new Map(frames.flatMap((frame, at) => (frame.round === round ? [[at, this.#row(frame, at)]] : [])));
    fill(this.list, [...this.rows.values()]);
    fill(this.rounds, frames.map((frame, at) => {
      if (at > 0 && frames[at - 1].round === frame.round) return null;
      const label = say("round", { round: frame.round + 1 });
      return this.viewer.linkTo(at, { "aria-label": label, title: label, "aria-current": frame.round === round && "true" }, frame.round + 1);
    }));
    const current = this.rounds.querySelector("[aria-current]");
    this.rounds.scrollLeft = current.offsetLeft - this.rounds.clientWidth / 2;
    if (hadFocus) current.focus();
  }

  #row(frame, at) {
    const { game, marks } = this.viewer;
    const signs = marks.filter((mark) => mark.at === at).map(({ kind }) => [" ", icon(kind), unseen(words.marks[kind])]);
    const asked = this.viewer.askedAt(frame);
    const own = asked.findLast(({ seat }) => seat === (frame.by ?? frame.seat)) ?? asked.at(-1);
    const notes = [
      el("span", { class: "ms" }, own?.ms !== undefined && own.seat === (frame.by ?? frame.seat) && `${decimal(own.ms)} ms`),
      own?.log && el("span", { class: "log" }, own.log.slice(0, 120).split("\n")[0]),
    ];
    if (!frame.groups) {
      const text = frame.kind === "round" ? say("roundOver", { round: frame.round + 1 }) : caption(game, frame);
      return el("li", {}, this.viewer.linkTo(at, { class: "event" }, [el("span", { class: "what" }, text, signs), notes]));
    }
    const take = frame.groups.map(({ cards }) => [" ", el("span", { class: "taken" }, cardsText(cards))]);
    const name = seatName(game, frame.seat);
    return el("li", {}, this.viewer.linkTo(at, { class: frame.kind }, [
      el("span", { class: "count", title: name }, frame.move, " ", dot(game, sideOf(game, frame.seat)), unseen(name)),
      el("span", { class: "what" }, cardText(frame.card), take.length > 0 && [" ", icon("forward"), take], signs),
      notes,
    ]));
  }
}
