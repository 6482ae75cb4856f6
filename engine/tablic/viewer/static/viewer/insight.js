// For a bot's author: its time, its log and its exact request at the move on show.
import { copyButton, save } from "./copying.js";
import { el, fill, panel } from "./dom.js";
import { load } from "./loading.js";
import { dot, isolated, seatName, sideOf } from "./captions.js";
import { decimal, words } from "./words.js";

export class Insight {
  constructor(viewer) {
    this.viewer = viewer;
    this.content = el("div", { class: "scrolled", tabindex: 0, role: "group", "aria-label": words.insight });
    this.root = panel("insight", words.insight, this.content);
  }

  async show(frame) {
    const { game, frames, choice } = this.viewer;
    this.frame = frame;
    this.root.hidden = !frames.some((each) => each.asked?.length || each.message);
    if (this.root.hidden) return;
    const requests = game.requests ? await load(game.requests).catch(() => ({})) : {};
    if (frame !== this.frame) return;
    const asked = this.viewer.askedAt(frame).map((each) => this.#decision(each, requests[each.seat] ?? []));
    const fault = frame.message && [null, frame.seat].includes(choice.seat) && el("pre", {}, frame.message);
    fill(this.content, asked, fault, !asked.length && !fault && el("p", { class: "quiet" }, words.noInsight));
  }

  #decision({ seat, request, ms, log }, sent) {
    const { game } = this.viewer;
    const line = sent[request];
    const saveAll = () => save("requests.jsonl", `${sent.slice(0, request + 1).join("\n")}\n`);
    return el("div", { class: "decision" },
      el("p", {}, dot(game, sideOf(game, seat)), isolated(seatName(game, seat)), " · ", el("strong", {}, ms === undefined ? words.startUp : `${decimal(ms)} ms`)),
      log ? el("pre", { class: "printed" }, log) : log === "" && el("p", { class: "quiet" }, words.printedNothing),
      line && this.#debugging(seat, request),
      line && [
        copyButton({ class: "plain" }, words.copyRequest, () => line),
        el("details", { open: this.isOpen, ontoggle: (event) => (this.isOpen = event.target.open) },
          el("summary", {}, words.request),
          el("pre", { class: "request" }, line),
          el("button", { type: "button", class: "plain", onclick: saveAll }, words.saveRequests),
          el("p", { class: "quiet" }, words.atHome, " ", el("code", {}, "python bot.py < requests.jsonl"))),
      ]);
  }

  #debugging(seat, request) {
    const { game, match } = this.viewer;
    const command = `${match.debug} --game ${game.number} --seat ${seat} --decision ${request}`;
    return match.debug && [
      el("p", { class: "quiet" }, words.toDebug),
      el("pre", { class: "command" }, command),
      copyButton({ class: "plain" }, words.copyCommand, () => command), " ",
    ];
  }
}
