// A run's game on the card table, with what the bot printed at each move.
import { Board } from "../viewer/board.js";
import { el, fill } from "../viewer/dom.js";
import { placeOf, Transport } from "../viewer/transport.js";
import { drawValues, valueList, valuesIn } from "../viewer/values.js";
import { decimal, words } from "../viewer/words.js";

const markOf = (frame) => (frame.sweep ? "sweep" : frame.fault ? "fault" : frame.kind === "challenge" ? "challenge" : null);

export class Game {
  constructor(root) {
    this.root = root;
    this.transport = new Transport(this);
    this.table = el("div", { class: "stage" });
    this.prints = el("ol", { class: "box prints", tabindex: 0, "aria-label": words.insight });
    this.transport.swipeOn(this.table);
    fill(root, this.table, this.transport.root, this.prints);
  }

  /** A game with a fault opens at the fault, and any other plays from its start. */
  open({ game, seats, frames }) {
    this.board = new Board(game, { near: seats[0] });
    this.board.caption.ariaLive = "off";
    this.steps = frames;
    this.at = frames.at(-1).fault ? frames.length - 1 : 0;
    fill(this.table, this.board.root);
    this.#listPrints();
    this.root.hidden = false;
    this.transport.mark(frames.map((frame, at) => ({ at, kind: markOf(frame) })).filter(({ kind }) => kind));
    this.transport.setPlaying(false);
    this.go(this.at);
    if (this.at === 0) this.transport.setPlaying(true);
  }

  close() {
    if (this.steps) this.transport.setPlaying(false);
    this.steps = null;
    this.root.hidden = true;
  }

  go(wanted) {
    const at = Math.min(Math.max(wanted, 0), this.steps.length - 1);
    const speed = at === this.at + 1 ? this.transport.speed : 0;
    this.at = at;
    this.board.show(this.steps[at], { speed });
    drawValues(this.board, valuesIn(this.steps[at].asked));
    this.transport.show();
    const latest = this.printed.findLast((each) => each.at <= at);
    for (const each of this.printed) each.item.ariaCurrent = each === latest ? "step" : null;
    if (latest) this.prints.scrollTop = latest.item.offsetTop - this.prints.clientHeight / 3;
  }

  #listPrints() {
    this.printed = this.steps.flatMap((frame, at) => (frame.asked ?? []).filter(({ log, values }) => log || values).map(({ log, ms, values }) => {
      const label = ms === undefined ? words.startUp : `${placeOf(frame)} · ${decimal(ms)} ms`;
      const jump = el("button", { type: "button", class: "link", onclick: () => this.transport.jump(at) }, label);
      return { at, item: el("li", {}, jump, values && valueList(frame, values), log && el("pre", {}, log)) };
    }));
    fill(this.prints, this.printed.map(({ item }) => item), !this.printed.length && el("li", { class: "quiet" }, words.noPrints));
  }
}
