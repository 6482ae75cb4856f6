// Keeps the work: in this browser at once, and on the site a moment later.
import { words } from "../viewer/words.js";
import { KeptWork } from "./kept-work.js";
import { ask } from "./server.js";

const QUIET_MS = 800;
const RETRY_MS = 4000;
const byId = (id) => document.getElementById(id);

export class Draft {
  /** `files` has `code` and `load(code)`. */
  constructor(files, { path, revision, storageKey, isFresh, replacesDraft }) {
    Object.assign(this, { files, path, revision, kept: new KeptWork(storageKey) });
    this.writer = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
    addEventListener("online", () => this.save());
    addEventListener("beforeunload", (event) => this.isUnsaved && !this.isKeptHere && event.preventDefault());
    byId("keep-mine").addEventListener("click", () => this.#settle(false));
    byId("take-theirs").addEventListener("click", () => this.#settle(true));
    const earlier = this.kept.all();
    if (!isFresh) this.#restore(earlier);
    else if (replacesDraft || earlier.length) this.#askBeforeReplacing(earlier);
  }

  /** Whether the edits here wait for a choice between them and other work. */
  get awaitsChoice() {
    return Boolean(this.theirs || (this.isHeld && this.isUnsaved));
  }

  changed() {
    this.isUnsaved = true;
    if (this.isHeld) {
      byId("replacing").classList.add("error");
      return this.#say(words.chooseFirst, true);
    }
    this.edits = (this.edits ?? 0) + 1;
    this.#keepHere();
    if (location.search) history.replaceState(history.state, "", this.path); // a reload must now open the draft
    if (!this.isFailing) this.#say(words.saving);
    this.#saveIn(QUIET_MS);
  }

  /** Resolves once the site has answered, or failed to. */
  save() {
    this.saving = Promise.resolve(this.saving).then(() => this.isUnsaved && !this.awaitsChoice && this.#send());
    return this.saving;
  }

  /** After a submit, the version holds the work. */
  close() {
    this.isUnsaved = false;
    this.kept.forget(this);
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
    this.#say(error.status === 400 || error.isSignedOut ? error.message : this.isKeptHere ? words.offline : words.notKept, true);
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

  #keepHere() {
    const { files, revision, writer } = this;
    this.isKeptHere = this.kept.put(writer, { code: files.code, revision }); // if not, leaving the page asks first
  }

  /** Takes up work that never reached the site. Any other tab's waits for a later visit. */
  #restore([earlier]) {
    if (!earlier) return;
    this.revision = earlier.revision;
    this.files.load(earlier.code);
    this.changed();
    if (this.isKeptHere) this.kept.forget(earlier);
  }

  /** An older version was opened over other work. Nothing is stored until its author lets that go. */
  #askBeforeReplacing(earlier) {
    this.isHeld = true;
    byId("replacing").hidden = false;
    byId("replace-draft").addEventListener("click", () => {
      for (const each of earlier) this.kept.forget(each);
      this.isHeld = false;
      byId("replacing").hidden = true;
      this.changed();
    });
  }
}
