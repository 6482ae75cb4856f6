// Keeps up with the game on the server. It holds the latest state, and the frames that have yet to be shown.
const USUAL_REPLY_MS = 150;

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/** A promise with its two ends. It may fail while nobody waits for it. */
function pending() {
  const ends = {};
  ends.promise = new Promise((resolve, reject) => Object.assign(ends, { resolve, reject }));
  ends.promise.catch(() => {});
  return ends;
}

export class Feed {
  #change = pending();
  #botAnswers = null;

  constructor(server, state, onChange) {
    Object.assign(this, { server, state, onChange, frames: state.frames });
    this.#follow().catch((error) => {
      this.close();
      this.#change.reject(error);
    });
  }

  /** Resolves at the next state, and rejects once the site has stopped answering. */
  changed() {
    return this.#change.promise;
  }

  /** Resolves once a condition holds, which is tried at each new state. */
  async until(holds) {
    while (!holds()) await this.changed();
  }

  async decide(decision, step) {
    const state = await this.server.decide({ ...decision, step });
    this.#botAnswers = state.awaits === "bot" && !state.company ? sleep(USUAL_REPLY_MS) : null;
    this.#take(state, step);
  }

  async refresh() {
    const { step } = this.state;
    const latest = await this.server.state({ after: step }).catch(() => null);
    if (latest) this.#take(latest, step);
  }

  close() {
    this.isClosed = true;
  }

  /** Alone with bots, nothing happens during the person's own turn. In company, a rematch may follow the end. */
  #expectsNews() {
    const { awaits, company, seconds_left: clock } = this.state;
    return awaits === "bot" || company || clock !== undefined;
  }

  async #follow() {
    while (!this.isClosed) {
      await this.until(() => this.#expectsNews());
      if (document.hidden && this.state.awaits === "nobody") await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
      await this.#botAnswers; // one request then does the work of two, while the person's card is still sliding
      const { step, stamp } = this.state;
      const answer = await this.server.state({ after: step, stamp });
      if (answer.frames) this.#take(answer, step);
      else if (answer.ask_again_in) await sleep(answer.ask_again_in);
    }
  }

  /** Answers may cross. One whose frames don't follow on from those that are here is dropped. */
  #take(state, after) {
    if (this.isClosed || after !== this.state.step || state.revision < this.state.revision) return;
    if (this.state.awaits !== "nobody") this.frames.push(...state.frames);
    this.state = state;
    this.onChange(state);
    const { resolve } = this.#change;
    this.#change = pending();
    resolve();
  }
}
