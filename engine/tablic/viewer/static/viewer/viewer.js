// The replay viewer: it keeps the game and the step on show, and tells its parts.
import { addressOf, indexAt, keepPlace, momentOf, readAddress } from "./address.js";
import { Board } from "./board.js";
import { ScoreChart } from "./chart.js";
import { Choices, gameTitle, legsBeside } from "./choices.js";
import { el, fill, icon, panel } from "./dom.js";
import { fairnessPanel } from "./fairness.js";
import { Insight } from "./insight.js";
import { load } from "./loading.js";
import { MoveList } from "./moves.js";
import { advice, Review } from "./review.js";
import { sideOf, tallyTable } from "./captions.js";
import { Transport } from "./transport.js";
import { drawValues, valueList, valuesIn } from "./values.js";
import { words } from "./words.js";

const ADDRESS_MS = 350; // Safari refuses more than 100 changes of address in 30 s
const SMALL_SCREEN = "(max-width: 52rem), (max-height: 30rem)";
const markOf = (frame) => (frame.sweep ? "sweep" : frame.fault ? "fault" : frame.kind === "challenge" ? "challenge" : null);

/** Where the bot that holds `seat` in one leg sits in another. A side's colour is its bot's number. */
function seatOfSameBot(game, seat, leg) {
  const side = sideOf(game, seat);
  return leg.colours.indexOf(game.colours[side]) + seat - side;
}

class Viewer {
  constructor(root, match) {
    Object.assign(this, { root, match });
    this.choices = new Choices(match.games, (change) => this.#choose(change));
    this.transport = new Transport(this);
    this.moves = new MoveList(this);
    this.insight = new Insight(this);
    this.review = new Review(this, match);
    [this.stage, this.advice] = [el("div", { class: "stage" }), el("div", { class: "advice" })];
    [this.charted, this.tallies] = [el("div"), el("div")];
    this.transport.swipeOn(this.stage);
    const legend = ["sweep", "challenge", "fault"].map((kind) => el("span", {}, icon(kind), " ", words.marks[kind]));
    this.layout = [
      this.choices.root,
      el("div", { class: "watching fitted" }, this.stage, this.transport.root, this.advice),
      el("div", { class: "aside" }, el("div", {}, this.moves.root, this.insight.root)),
      el("div", { class: "below" },
        el("div", {}, panel("charted", words.chart, this.charted), panel("explained", words.rounds, this.tallies)),
        el("div", {}, this.review.root, fairnessPanel(match))),
      el("p", { class: "keys quiet small" }, legend, words.keys),
    ];
    addEventListener("hashchange", () => location.hash.includes("=") && this.open(readAddress(location.hash)));
  }

  async open({ number, seat, beside, result, moment }) {
    const { games } = this.match;
    const game = games.find((each) => each.number === number) ?? games[0];
    const others = legsBeside(games, game).filter((leg) => beside === "all" || leg.number === beside);
    const opening = (this.opening = {});
    this.transport.setPlaying(false);
    const loaded = await Promise.all([game, ...others].map(({ url }) => load(url))).catch((error) => error);
    if (opening !== this.opening) return;
    if (loaded instanceof Error) return this.#showFailure(loaded.cause);
    this.choices.complain("");
    this.choice = { number: game.number, seat: seat < game.names.length ? seat : null, beside: others.length ? beside : null, result };
    this.legs = [game, ...others].map((leg, index) => {
      const seen = this.choice.seat === null ? null : seatOfSameBot(game, this.choice.seat, leg);
      const board = new Board(leg, { near: seen ?? leg.near ?? 0, seen });
      return { leg, board, frames: loaded[index].frames };
    });
    this.game = game;
    this.frames = loaded[0].frames;
    this.notice = loaded[0].notice;
    // Another leg may last longer, and the steps then go on to its end.
    this.steps = loaded.reduce((steps, { frames }) => steps.concat(frames.filter((frame) => momentOf(frame) > momentOf(steps.at(-1)))), this.frames);
    this.at = indexAt(this.steps, moment);
    this.#lay();
  }

  go(wanted) {
    const at = Math.min(Math.max(wanted, 0), this.steps.length - 1);
    const speed = at === this.at + 1 ? this.transport.speed : 0;
    this.at = at;
    this.#show(speed);
    this.#writeAddress();
  }

  link() {
    return new URL(addressOf(this.choice, this.steps[this.at]), location).href;
  }

  linkTo(at, attributes, content) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.transport.jump(at);
      if (event.currentTarget.closest(".below")) this.stage.scrollIntoView({ block: "nearest" });
    };
    return el("a", { ...attributes, href: addressOf(this.choice, this.steps[at]), onclick }, content);
  }

  /** A request shows a hand, so one seat's view leaves out the others'. */
  askedAt(frame) {
    return (frame.asked ?? []).filter(({ seat }) => [null, seat].includes(this.choice.seat));
  }

  mark() {
    const events = this.frames.map((frame, at) => ({ at, kind: markOf(frame) })).filter(({ kind }) => kind);
    this.marks = [...events, ...this.review.mistakes.map(({ at }) => ({ at, kind: "mistake" }))];
    this.transport.mark(this.marks);
    this.moves.forget();
    this.#show(0);
  }

  async #choose(change) {
    await this.open({ ...this.choice, moment: "number" in change ? 0 : momentOf(this.steps[this.at]), ...change });
    this.#writeAddress();
  }

  /** A game that is on show stays, and its choices are put back. */
  #showFailure(cause) {
    if (!this.game) return fill(this.root, el("p", { class: "box", role: "alert" }, cause ?? words.unloaded));
    this.choices.show(this.game, this.choice);
    return this.choices.complain(cause ?? words.otherUnloaded);
  }

  #lay() {
    const { game, frames, legs } = this;
    const isFirst = !this.stage.isConnected;
    if (isFirst) fill(this.root, this.layout);
    this.root.classList.toggle("comparing", legs.length > 1);
    this.choices.show(game, this.choice);
    fill(this.stage, legs.map(({ leg, board }) => el("div", { class: "leg" }, legs.length > 1 && el("p", { class: "small" }, gameTitle(leg, this.choice)), board.root)));
    this.chart = new ScoreChart(game, frames, this.match.target, (at) => this.transport.jump(at));
    fill(this.charted, this.chart.root);
    const tallies = frames.filter(({ kind }) => kind === "round").map((frame) => tallyTable(game, frame, true));
    fill(this.tallies, tallies.length ? tallies : el("p", { class: "quiet" }, words.noRounds));
    this.review.open();
    this.mark();
    // A phone has room for the table and its controls, but not for the page's head too. A frame must not scroll its host.
    if (isFirst && self === top && !scrollY && matchMedia(SMALL_SCREEN).matches) this.stage.parentNode.scrollIntoView({ block: legs.length > 1 ? "start" : "nearest" });
  }

  #show(speed) {
    const moment = momentOf(this.steps[this.at]);
    const at = Math.min(this.at, this.frames.length - 1);
    for (const { leg, board, frames } of this.legs) {
      const index = indexAt(frames, moment);
      board.caption.ariaLive = leg === this.game && !this.transport.playing ? "polite" : "off";
      board.show(frames[index], { speed: frames.indexOf(board.frame) < index ? speed : 0 });
    }
    const mistakes = this.review.mistakes.filter((mistake) => mistake.at === at);
    const values = valuesIn(this.askedAt(this.frames[at]));
    drawValues(this.legs[0].board, values);
    // The box stays between the bot's moves, so that the page below it keeps still.
    const reasoning = this.frames.some((frame) => valuesIn(this.askedAt(frame)).length) && el("div", { class: "box reasoning" }, el("p", { class: "quiet small" }, words.values), valueList(this.frames[at], values));
    fill(this.advice, this.notice && el("p", { class: "box" }, this.notice), reasoning, mistakes.map((mistake) => el("p", { class: "box" }, icon("mistake"), " ", advice(mistake))));
    this.insight.show(this.frames[at]);
    this.transport.show();
    this.chart.show(at);
    const hidesResult = this.choice.result === "hidden" && this.at < this.steps.length - 1;
    this.root.classList.toggle("unspoiled", hidesResult);
    this.moves.show(at, hidesResult);
  }

  #writeAddress() {
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", this.link()), ADDRESS_MS);
  }
}

const match = JSON.parse(document.getElementById("viewer-data").textContent);
Object.assign(words, match.words);
const viewer = new Viewer(document.getElementById("viewer"), match);
viewer.open(readAddress(location.hash));
keepPlace(() => (viewer.steps ? viewer.link() : location.href), match.accountPages ?? []);
