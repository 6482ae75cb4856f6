// Each side's score through the game, with the points of the round under way.
import { el, svg } from "./dom.js";
import { dot, isolated, sideName } from "./captions.js";
import { words } from "./words.js";

const totalOf = (frame, side) => frame.scores[side] + frame.points[side];

export class ScoreChart {
  constructor(players, frames, target, jump) {
    Object.assign(this, { players, frames });
    const sides = players.colours.map((_, side) => side);
    const top = Math.max(target, ...sides.map((side) => frames.reduce((most, frame) => Math.max(most, totalOf(frame, side)), 0))) * 1.05;
    const last = Math.max(frames.length - 1, 1);
    const [x, y] = [(at) => (100 * at) / last, (score) => 100 - (100 * score) / top];
    const line = (side) => frames.map((frame, at) => `${at ? "H" : "M"}${x(at)}${at ? "V" : " "}${y(totalOf(frame, side))}`).join("");
    const level = (score) => [
      svg("line", { x1: 0, x2: "100%", y1: `${y(score)}%`, y2: `${y(score)}%`, class: score === target && "target" }),
      svg("text", { x: -6, y: `${y(score)}%` }, score),
    ];
    const starts = frames.map((frame, at) => frame.kind === "round" && svg("line", { x1: `${x(at)}%`, x2: `${x(at)}%`, y1: 0, y2: "100%" }));
    this.cursor = svg("line", { class: "cursor", y1: 0, y2: "100%" });
    const onclick = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      jump(Math.round(((event.clientX - left) / width) * last));
    };
    const plot = svg("svg", { class: "scores", role: "img", "aria-label": words.chart, onclick },
      [...new Set([0, Math.floor(target / 2), target])].map(level), starts,
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, sides.map((side) => svg("path", { class: `side-${players.colours[side]}`, d: line(side) }))),
      this.cursor);
    this.totals = sides.map(() => el("strong"));
    const legend = sides.map((side) => el("span", {}, dot(players, side), isolated(sideName(players, side)), " ", this.totals[side]));
    this.root = el("div", {}, plot, el("p", { class: "legend" }, legend));
  }

  show(at) {
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, `${(100 * at) / Math.max(this.frames.length - 1, 1)}%`);
    this.totals.forEach((total, side) => (total.textContent = totalOf(this.frames[at], side)));
  }
}
