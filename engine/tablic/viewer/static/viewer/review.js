// The expert's review of a game. A worker makes it, so it is asked for and then awaited.
import { indexAt, momentOf } from "./address.js";
import { cardsText, cardText } from "./card.js";
import { el, fill, icon, panel } from "./dom.js";
import { dot, isolated, seatName, sideOf } from "./captions.js";
import { decimal, say, phrase, words } from "./words.js";

const POLL_MS = 1000;

export function advice({ kind, better, lost, exact }) {
  const loss = el("strong", { class: "lost" }, `${exact ? "" : "≈ "}−${decimal(lost)}`);
  if (!better) return [loss, " ", kind === "challenge" ? words.betterAllow : words.betterChallenge];
  return [loss, " ", phrase(better.take.length ? "betterTake" : "betterLayDown", { card: cardText(better.card), cards: cardsText(better.take) })];
}

function stepOf(frames, { round, move, kind }) {
  const at = (frameKind) => indexAt(frames, momentOf({ round, move: move + 1, kind: frameKind }));
  if (kind === "challenge") return at("challenge");
  return kind === "move" && frames[at("short")].kind === "short" ? at("short") : at("move");
}

export class Review {
  mistakes = [];

  constructor(viewer, { signIn }) {
    Object.assign(this, { viewer, signIn });
    this.content = el("div", { "aria-live": "polite" });
    this.root = panel("review", words.review, this.content);
  }

  open() {
    this.mistakes = [];
    this.root.hidden = !this.viewer.game.review;
    this.content.replaceChildren();
    this.status = undefined;
    if (!this.root.hidden) this.#ask("GET");
  }

  async #ask(method) {
    const asking = (this.asking = {});
    clearTimeout(this.timer);
    const answer = await this.#fetch(method).catch(() => ({ status: "offline" }));
    if (asking !== this.asking) return;
    const status = ["queued", "running"].includes(answer.status) ? "waiting" : answer.status;
    const goesOn = ["waiting", "offline"].includes(status);
    if (goesOn) this.timer = setTimeout(() => this.#ask("GET"), POLL_MS);
    if (!goesOn || status !== this.status) this.#show(status, answer);
    this.status = status;
  }

  async #fetch(method) {
    const response = await fetch(this.viewer.game.review, { method, signal: AbortSignal.timeout(15_000) });
    if (response.status >= 500) throw new Error(response.statusText);
    return response.json().catch(() => ({ detail: words.unloaded }));
  }

  #show(status, { mistakes, detail }) {
    if (status === "waiting") return fill(this.content, el("p", { class: "quiet" }, words.reviewing));
    if (status === "offline") return fill(this.content, el("p", { class: "quiet" }, words.reviewOffline));
    if (status === "finished") return this.#showMistakes(mistakes);
    const offer = this.signIn
      ? el("a", { href: this.signIn }, words.signInToReview)
      : el("button", { type: "button", onclick: () => this.#ask("POST") }, words.askReview);
    return fill(this.content, el("p", {}, detail ?? (status === "failed" ? words.reviewFailed : words.reviewOffer)), offer);
  }

  #showMistakes(mistakes) {
    const { viewer } = this;
    const { game, frames, choice } = viewer;
    // Another seat's better move would give its hand away.
    const shown = mistakes.filter(({ seat }) => [null, seat].includes(choice.seat));
    this.mistakes = shown.map((mistake) => ({ ...mistake, at: stepOf(frames, mistake) }));
    const rows = this.mistakes.map((mistake) => el("li", {}, viewer.linkTo(mistake.at, {}, [
      el("span", { class: "quiet" }, dot(game, sideOf(game, mistake.seat)), isolated(seatName(game, mistake.seat)), " · ", say("place", { round: mistake.round + 1, move: mistake.move + 1 })),
      el("span", {}, advice(mistake)),
    ])));
    fill(this.content, rows.length ? [el("ol", {}, rows), el("p", { class: "quiet small" }, icon("mistake"), " ", words.reviewNote)] : el("p", {}, words.noMistakes));
    viewer.mark();
  }
}
