// The files, their tabs, and the Ace editor that shows one of them.
import { el, fill } from "../viewer/dom.js";
import { say, words } from "../viewer/words.js";

const MODES = { py: "python", c: "c_cpp", h: "c_cpp", cc: "c_cpp", cpp: "c_cpp", cxx: "c_cpp", hpp: "c_cpp", java: "java", js: "javascript", mjs: "javascript", cjs: "javascript", ts: "typescript", mts: "typescript", cts: "typescript", rs: "rust", go: "golang", cs: "csharp", json: "json", toml: "toml", md: "markdown" };
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*(\/[\p{L}\p{N}_][\p{L}\p{N}_.-]*)*$/u;
const byId = (id) => document.getElementById(id);
const modeOf = (path) => `ace/mode/${MODES[path.split(".").at(-1).toLowerCase()] ?? "text"}`;

ace.config.set("useStrictCSP", true);
ace.config.set("basePath", new URL(".", byId("ace").src).href);

export class Files {
  /** `onChange` is called after every edit. */
  constructor(code, onChange) {
    this.onChange = onChange;
    this.editor = ace.edit("code", { showPrintMargin: false, enableKeyboardAccessibility: true, textInputAriaLabel: words.code, scrollPastEnd: 0.3 });
    this.editor.setTheme({ cssClass: "ace-arena" }); // its colours are in the site's own style sheets
    this.editor.renderer.setScrollMargin(8, 8);
    byId("add-file").addEventListener("click", () => this.#askName("", (path) => this.#add(path)));
    byId("rename-file").addEventListener("click", () => this.#askName(this.path, (path) => this.#rename(path)));
    byId("delete-file").addEventListener("click", () => confirm(say("deleteFile", this)) && this.#delete());
    byId("entry").addEventListener("change", ({ target }) => {
      this.entry = target.value;
      this.#showTabs();
      this.onChange();
    });
    this.load(code);
  }

  get code() {
    const files = Object.fromEntries([...this.sessions].map(([path, session]) => [path, session.getValue()]));
    return { files, entry: this.entry, base: this.base, kept: this.kept };
  }

  get paths() {
    return [...this.sessions.keys(), ...this.kept].sort((one, other) => (other === this.entry) - (one === this.entry) || one.localeCompare(other));
  }

  load({ files, entry, base, kept }) {
    Object.assign(this, { entry, base, kept, marked: [] });
    this.sessions = new Map(Object.entries(files).map(([path, text]) => [path, this.#session(path, text)]));
    this.show(this.paths[0]);
  }

  show(path, line) {
    this.path = path;
    const session = this.sessions.get(path);
    this.editor.setSession(session ?? ace.createEditSession(words.keptFile));
    this.editor.setReadOnly(!session);
    if (line) this.editor.gotoLine(line, session.getLine(line - 1).search(/\S|$/));
    byId("rename-file").disabled = !session;
    byId("delete-file").disabled = this.paths.length < 2;
    this.#showTabs();
  }

  /** Each mark has a `path`, a `line` and a `text`. A file's marks go at its next edit. */
  mark(marks) {
    for (const session of this.sessions.values()) this.#unmark(session);
    for (const { path, line, text } of marks.filter(({ path }) => this.sessions.has(path))) {
      const session = this.sessions.get(path);
      const row = Math.max(Math.min(line, session.getLength()) - 1, 0);
      session.setAnnotations([...session.getAnnotations(), { row, text, type: "error" }]);
      this.marked.push({ session, marker: session.addMarker(new ace.Range(row, 0, row, 1), "faulty-line", "fullLine") });
    }
    this.#showTabs();
  }

  #unmark(session) {
    for (const each of this.marked.filter((each) => each.session === session)) session.removeMarker(each.marker);
    this.marked = this.marked.filter((each) => each.session !== session);
    session.clearAnnotations();
  }

  #session(path, text) {
    const session = new ace.EditSession(text);
    session.setOptions({ useWorker: false, tabSize: modeOf(path).endsWith("javascript") ? 2 : 4, wrap: true, mode: modeOf(path) });
    session.setUndoManager(new ace.UndoManager());
    session.on("change", () => {
      if (session.getAnnotations().length) {
        this.#unmark(session);
        this.#showTabs();
      }
      this.onChange();
    });
    return session;
  }

  #showTabs() {
    const open = (path) => {
      this.show(path);
      this.editor.focus();
    };
    const kindOf = (path) => (!this.sessions.has(path) ? "kept" : this.sessions.get(path).getAnnotations().length ? "bad" : "");
    fill(byId("files"), this.paths.map((path) =>
      el("button", { type: "button", class: kindOf(path), "aria-pressed": String(path === this.path), onclick: () => open(path) }, path)));
    const hasEntry = this.paths.includes(this.entry);
    fill(byId("entry"), !hasEntry && el("option", { value: this.entry }, words.anyEntry), this.paths.map((path) => el("option", { value: path }, path)));
    byId("entry").value = this.entry;
    byId("entry-choice").hidden = this.paths.length < 2;
  }

  #askName(present, use) {
    const input = byId("file-name");
    const clashes = (name) => this.paths.some((path) => path !== present && [`${name}/`.startsWith(`${path}/`), path.startsWith(`${name}/`)].includes(true));
    input.value = present;
    input.oninput = () => input.setCustomValidity(!NAME.test(input.value) ? words.badName : clashes(input.value) ? words.takenName : "");
    input.setCustomValidity("");
    input.form.onsubmit = (event) => {
      event.preventDefault();
      byId("naming").close();
      use(input.value);
      this.editor.focus();
      this.onChange();
    };
    byId("naming").showModal();
  }

  #add(path) {
    this.sessions.set(path, this.#session(path, ""));
    this.show(path);
  }

  #rename(path) {
    const session = this.sessions.get(this.path);
    this.sessions.delete(this.path);
    this.sessions.set(path, session);
    session.setMode(modeOf(path));
    if (this.entry === this.path) this.entry = path;
    this.show(path);
  }

  #delete() {
    this.sessions.delete(this.path);
    this.kept = this.kept.filter((path) => path !== this.path);
    this.show(this.paths[0]);
    this.onChange();
  }
}
