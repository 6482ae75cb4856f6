// Keeps the work: in this browser at once, and on the site a moment later.
import { words } from "../viewer/words.js";
import { ask } from "./server.js";

const QUIET_MS = 800;
const RETRY_MS = 4000;
const byId = (id) => document.getElementById(id);

export class Draft {
  /** `files` has `code` and `load(code)`. */
  constructor(files, { path, revision, storageKey, isFresh }) {
    Object.assign(this, { files, path, revision, storageKey });
    this.writer = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    addEventListener("online", () => this.save());
    addEventListener("beforeunload", (event) => this.isUnsaved && !this.isKeptHere && event.preventDefault());
    byId("keep-mine").addEventListener("click", () => this.#settle(false));
    byId("take-theirs").addEventListener("click", () => this.#settle(true));
    if (!isFresh) this.#restore();
  }

  changed() {
    this.isUnsaved = true;
    this.edits = (this.edits ?? 0) + 1;
    this.#keepHere();
    if (location.search) history.replaceState(history.state, "", this.path); // a reload must now open the draft
    byId("replacing")?.remove();
    if (!this.isFailing) this.#say(words.saving);
    this.#saveIn(QUIET_MS);
  }

  /** Resolves once the site has answered, or failed to. */
  save() {
    this.saving = Promise.resolve(this.saving).then(() => this.isUnsaved && !this.theirs && this.#send());
    return this.saving;
  }

  /** After a submit, the version holds the work. */
  close() {
    this.isUnsaved = false;
    this.#forgetHere();
  }

  async #send() {
    const { edits, revision, writer } = this;
    try {
      ({ revision: this.revision } = await ask(`${this.path}save/`, { code: JSON.stringify(this.files.code), revision, writer }));
    } catch (error) {
      return this.#fail(error);
    }
    this.isFailing = false;
    if (edits !== this.edits) return this.#keepHere();
    this.close();
    this.#say(words.saved);
  }

  #fail(error) {
    this.isFailing = true;
    if (error.status === 409) {
      this.theirs = error.answer;
      byId("conflict").hidden = false;
      return this.#say("");
    }
    this.#say(error.status === 400 || error.isSignedOut ? error.message : words.offline, true);
    if (error.status !== 400) this.#saveIn(RETRY_MS);
  }

  #settle(takeTheirs) {
    if (takeTheirs) this.files.load(this.theirs.code);
    Object.assign(this, { revision: this.theirs.revision, theirs: null, isFailing: false });
    byId("conflict").hidden = true;
    this.changed();
  }

  #saveIn(ms) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), ms);
  }

  #say(text, isBad = false) {
    byId("saving").textContent = text;
    byId("saving").className = isBad ? "bad" : "";
  }

  #keptHere() {
    try {
      return JSON.parse(localStorage.getItem(this.storageKey));
    } catch {
      return null; // the browser allows no storage
    }
  }

  #keepHere() {
    const { files, revision, writer } = this;
    try {
      localStorage.setItem(this.storageKey, JSON.stringify({ code: files.code, revision, writer }));
      this.isKeptHere = true;
    } catch {
      this.isKeptHere = false; // so leaving the page asks first
    }
  }

  #forgetHere() {
    if (this.#keptHere()?.writer === this.writer) localStorage.removeItem(this.storageKey);
  }

  /** Takes up work that never reached the site, as the tab that wrote it. */
  #restore() {
    const kept = this.#keptHere();
    if (!kept) return;
    Object.assign(this, { revision: kept.revision, writer: kept.writer });
    this.files.load(kept.code);
    this.changed();
  }
}
