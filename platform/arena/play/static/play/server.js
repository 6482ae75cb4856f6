// The table's requests. The game lives on the server, so any of them may simply be made again.
export class Refused extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export class Server {
  constructor({ url }, aids) {
    Object.assign(this, { url, aids });
  }

  /** With `after`, only the later frames come. With a `stamp`, the answer waits for a change. */
  state(since = {}) {
    return this.#ask("state", { ...this.aids(), ...since });
  }

  check(card, take, step) {
    return this.#ask("check", { card, take: take.join(" "), step });
  }

  decide(fields) {
    return this.#ask("decide", this.aids(), { method: "POST", body: new URLSearchParams(fields) });
  }

  async #ask(route, query, options = {}) {
    const response = await fetch(`${this.url}${route}/?${new URLSearchParams(query)}`, { ...options, signal: AbortSignal.timeout(20_000) });
    // A visitor who has signed in takes the game along.
    if (response.headers.has("Page-Account") && document.documentElement.dataset.account === "visitor") location.reload();
    if (response.ok) return { ...(await response.json()), query };
    throw new Refused(response.status, (await response.json().catch(() => ({}))).detail);
  }
}
