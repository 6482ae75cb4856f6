// The Run buttons: it sends the code, waits for the game, and shows how it went.
import { sideOf } from "../viewer/captions.js";
import { el, fill } from "../viewer/dom.js";
import { say, words } from "../viewer/words.js";
import { Game } from "./game.js";
import { ask, pause } from "./server.js";

const MAX_FAILED_POLLS = 15;
const byId = (id) => document.getElementById(id);

export class Runner {
  constructor(files, path) {
    Object.assign(this, { files, path, game: new Game(byId("viewer")) });
    this.seed = history.state?.seed ?? ""; // the same cards after a reload too
    byId("run").addEventListener("click", () => this.run());
    byId("run-new").addEventListener("click", () => this.run(""));
  }

  async run(seed = this.seed) {
    if (this.isBusy) return;
    this.#setBusy(true);
    this.#say(words.running);
    try {
      const queued = await ask(`${this.path}run/`, { code: JSON.stringify(this.files.code), opponent: byId("opponent").value, seed });
      this.seed = queued.seed;
      history.replaceState({ seed: this.seed }, "");
      this.show(await this.#outcome(queued.url));
    } catch (error) {
      this.#say(error.message, "bad");
    } finally {
      this.#setBusy(false);
    }
  }

  /** Shows a run's outcome, or a version's rejection. */
  show(outcome) {
    const { problem, marks = [], frames } = outcome;
    const goTo = ({ path, line }) => {
      this.files.show(path, line);
      this.files.editor.focus();
    };
    const known = marks.filter(({ path }) => this.files.sessions.has(path));
    const links = known.map((mark) => el("p", {}, el("button", { type: "button", class: "link", onclick: () => goTo(mark) }, say("atLine", mark)), " ", mark.text));
    const whole = el("pre", { tabindex: 0 }, problem);
    const isSummedUp = frames && known.some(({ text }) => text);
    fill(byId("problem"), links, isSummedUp ? el("details", {}, el("summary", {}, words.wholeError), whole) : whole);
    byId("problem").hidden = !problem;
    this.files.mark(known);
    if (known.length) this.files.show(known[0].path, known[0].line);
    byId("waiting").hidden = Boolean(frames || problem);
    if (frames) this.game.open(outcome);
    else this.game.close();
    if (problem) this.#say(outcome.hasStarted ? (words[frames.at(-1).fault] ?? words.faulted) : words.failed, "bad");
    else this.#sayResult(outcome);
  }

  async #outcome(url) {
    for (let polls = 1, failures = 0, ahead = 0; ; polls++) {
      await pause(Math.min(100 + 15 * polls + 120 * ahead, 1500));
      const progress = await ask(url).catch((error) => {
        if (error.status === 404) throw new Error(words.replaced);
        if (error.isSignedOut || ++failures > MAX_FAILED_POLLS) throw error;
      });
      if (!progress) continue;
      if (progress.frames || progress.problem) return progress;
      if (progress.status === "finished") throw new Error(words.replaced);
      ahead = progress.ahead ?? 0;
      this.#say(progress.unattended ? words.unattended : ahead ? say("waiting", { count: ahead }) : words.running);
    }
  }

  #sayResult({ game, seats }) {
    const side = sideOf(game, seats[0]);
    const [own, others] = [game.scores[side], game.scores.filter((_, each) => each !== side)];
    const best = Math.max(...others);
    this.#say(say(own > best ? "won" : own < best ? "lost" : "drawn", { score: [own, ...others].join(" : ") }), own > best ? "good" : "");
  }

  #say(text, kind = "") {
    if (byId("verdict").textContent !== text) byId("verdict").textContent = text;
    byId("verdict").className = kind;
  }

  #setBusy(isBusy) {
    this.isBusy = isBusy;
    for (const id of ["run", "run-new"]) byId(id).ariaDisabled = isBusy; // `disabled` would drop the focus
  }
}
