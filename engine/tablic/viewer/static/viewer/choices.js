// Which game, whose view, and which other legs beside it.
import { el, fill } from "./dom.js";
import { seatName, sideName } from "./captions.js";
import { say, words } from "./words.js";

export const legsBeside = (games, game) => games.filter((other) => other.deal === game.deal && other !== game);

export function gameTitle(game, { result }) {
  const scores = game.scores.map((score, side) => (result === "hidden" ? sideName(game, side) : `${sideName(game, side)} ${score}`));
  return `${say("gameNumber", { game: game.number })}: ${scores.join(" – ")}`;
}

export class Choices {
  constructor(games, choose) {
    this.games = games;
    const valueOf = (text) => (text === "" ? null : ["all", "hidden"].includes(text) ? text : Number(text));
    const field = (name, title) => {
      this[name] = el("select", { id: `choice-${name}`, onchange: (event) => choose({ [name]: valueOf(event.target.value) }) });
      return el("div", { class: name }, el("label", { for: `choice-${name}` }, title), this[name]);
    };
    this.problem = el("p", { class: "problem", role: "alert" });
    this.root = el("div", { class: "choosing" }, field("number", words.game), field("seat", words.hands), field("beside", words.beside), field("result", words.result), this.problem);
    fill(this.result, option("", words.resultShown), option("hidden", words.resultHidden));
    this.number.parentNode.hidden = games.length === 1;
  }

  complain(text) {
    this.problem.textContent = text;
    if (text) this.problem.scrollIntoView({ block: "nearest" });
  }

  show(game, choice) {
    const legs = legsBeside(this.games, game);
    fill(this.number, [...new Set(this.games.map(({ deal }) => deal))].map((deal) =>
      el("optgroup", { label: say("deal", { deal: deal + 1 }) }, this.games.filter((each) => each.deal === deal).map((each) => option(each.number, gameTitle(each, choice))))));
    fill(this.seat, option("", words.allHands), game.names.map((_, seat) => option(seat, say("seatView", { name: seatName(game, seat) }))));
    fill(this.beside, option("", words.alone), option("all", words.allLegs), legs.length > 1 && legs.map(({ number }) => option(number, say("withGame", { game: number }))));
    this.beside.parentNode.hidden = legs.length === 0;
    for (const name of ["number", "seat", "beside", "result"]) this[name].value = choice[name] ?? "";
  }
}

const option = (value, text) => el("option", { value }, text);
