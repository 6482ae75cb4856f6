// Playing, pausing, stepping and scrubbing, by mouse, touch and keyboard.
import { durationOf } from "./board.js";
import { copyButton } from "./copying.js";
import { el, fill, icon } from "./dom.js";
import { say, words } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 8];
const SWIPE_PIXELS = 40;

export class Transport {
  playing = false;

  /** `viewer` has `steps`, `at`, `go(at)` and perhaps `link()`. */
  constructor(viewer) {
    this.viewer = viewer;
    const button = (name, onclick) => el("button", { type: "button", "aria-label": words[name], title: words[name], onclick }, icon(name));
    this.toggle = button("play", () => this.setPlaying(!this.playing));
    this.toggle.className = "main";
    this.speeds = el("select", { "aria-label": words.speed, title: words.speed, onchange: () => this.#schedule() },
      SPEEDS.map((speed) => el("option", { value: speed, selected: speed === 1 }, `${speed === 0.5 ? "½" : speed}×`)));
    this.slider = el("input", { type: "range", min: 0, "aria-label": words.timeline, oninput: () => this.jump(this.slider.valueAsNumber) });
    this.marks = el("div", { class: "marks" });
    this.place = el("span", { class: "place quiet small" });
    const linking = { "aria-label": words.copyLink, title: words.copyLink };
    this.root = el("div", { class: "box transport" },
      el("div", { class: "timeline" }, this.marks, this.slider),
      el("div", { class: "controls" },
        this.place,
        el("span", { class: "stepping" },
          button("first", () => this.jump(0)), button("back", () => this.step(-1)), this.toggle,
          button("forward", () => this.step(1)), button("last", () => this.jump(Infinity))),
        el("span", { class: "extras" }, this.speeds, viewer.link && copyButton(linking, icon("link"), () => viewer.link()))));
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get speed() {
    return Number(this.speeds.value);
  }

  jump(at) {
    this.setPlaying(false);
    this.viewer.go(at);
  }

  step(by) {
    this.jump(this.viewer.at + by);
  }

  setPlaying(playing) {
    const { viewer } = this;
    this.playing = playing;
    const name = playing ? "pause" : "play";
    fill(this.toggle, icon(name));
    this.toggle.title = this.toggle.ariaLabel = words[name];
    if (playing) viewer.go(viewer.at === viewer.steps.length - 1 ? 0 : viewer.at + 1);
    else clearTimeout(this.timer);
  }

  /** Each mark has the step that it is `at`, and its `kind`. */
  mark(marks) {
    const { steps } = this.viewer;
    const along = (at) => at / Math.max(steps.length - 1, 1);
    this.marked = marks.map(({ at }) => at).sort((one, other) => one - other);
    this.slider.max = steps.length - 1;
    fill(this.marks,
      steps.map((frame, at) => at > 0 && frame.move === 0 && frame.kind === "deal" && el("span", { class: "divide", "--along": along(at) })),
      marks.map(({ at, kind }) => {
        const title = `${placeOf(steps[at])}: ${words.marks[kind]}`;
        return el("button", { type: "button", class: `mark ${kind}`, tabindex: -1, title, "aria-label": title, "--along": along(at), onclick: () => this.jump(at) }, icon(kind));
      }));
  }

  show() {
    const { steps, at } = this.viewer;
    this.slider.value = at;
    this.slider.style.setProperty("--along", at / Math.max(steps.length - 1, 1));
    this.place.textContent = this.slider.ariaValueText = placeOf(steps[at]);
    if (at === steps.length - 1) this.setPlaying(false);
    this.#schedule();
  }

  swipeOn(area) {
    let start = null;
    area.addEventListener("pointerdown", (event) => (start = event.pointerType === "touch" ? event : null));
    area.addEventListener("pointerup", (event) => {
      const across = start ? event.clientX - start.clientX : 0;
      if (Math.abs(across) > SWIPE_PIXELS) this.step(across < 0 ? 1 : -1);
    });
  }

  #schedule() {
    const { viewer } = this;
    clearTimeout(this.timer);
    if (this.playing) this.timer = setTimeout(() => viewer.go(viewer.at + 1), durationOf(viewer.steps[viewer.at]) / this.speed);
  }

  #changeSpeed(by) {
    this.speeds.value = SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed;
    this.#schedule();
  }

  #onKey(event) {
    const { at, steps } = this.viewer;
    const action = {
      " ": () => this.setPlaying(!this.playing),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      "[": () => this.jump(this.marked.findLast((each) => each < at) ?? at),
      "]": () => this.jump(this.marked.find((each) => each > at) ?? at),
      "-": () => this.#changeSpeed(-1),
      "+": () => this.#changeSpeed(1),
      "=": () => this.#changeSpeed(1),
    }[event.key];
    // A Serbian keyboard types brackets with AltGr, which some systems report as Ctrl and Alt.
    const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !"[]".includes(event.key));
    // A list keeps ↑ and ↓, but gives up ← and →, which would otherwise change its choice.
    const isTaken = !event.key.startsWith("Arrow") && event.target.closest(event.key === " " ? "button, summary, select" : "select");
    const isTyping = event.target.closest("textarea, dialog");
    if (action && steps && !isShortcut && !isTaken && !isTyping) {
      event.preventDefault();
      action();
    }
  }
}

export function placeOf({ round, move }) {
  return say(move ? "place" : "round", { round: round + 1, move });
}
