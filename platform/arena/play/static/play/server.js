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

  state(after) {
    return this.#ask("state", { ...this.aids(), ...(after === null ? {} : { after }) });
  }

  check(card, take, step) {
    return this.#ask("check", { card, take: take.join(" "), step });
  }

  async decide(fields) {
    const send = () => this.#ask("decide", this.aids(), { method: "POST", headers: { "X-CSRFToken": this.token }, body: new URLSearchParams(fields) });
    try {
      return await send();
    } catch (error) {
      if (error.status !== 403) throw error;
      await this.state(fields.step); // signing in changes the token, and this brings the new one
      return send();
    }
  }

  async #ask(route, query, options = {}) {
    const response = await fetch(`${this.url}${route}/?${new URLSearchParams(query)}`, { ...options, signal: AbortSignal.timeout(15_000) });
    this.token = response.headers.get("X-CSRFToken") ?? this.token;
    if (response.ok) return { ...(await response.json()), query };
    throw new Refused(response.status, (await response.json().catch(() => ({}))).detail);
  }
}
