// What a table with friends adds: the clock, and who has gone.
import { isolated, seatName } from "../viewer/captions.js";
import { el, fill } from "../viewer/dom.js";
import { phrase, say, words } from "../viewer/words.js";

const URGENT_SECONDS = 5;
const [clock, company, acts, rematch] = ["clock", "company", "acts", "rematch"].map((id) => document.getElementById(id));
let dueAt = null;
let shown = "";

function drawClock() {
  clock.hidden = dueAt === null;
  const seconds = Math.max(Math.ceil((dueAt - performance.now()) / 1000), 0);
  clock.textContent = say("secondsLeft", { seconds });
  clock.classList.toggle("bad", seconds <= URGENT_SECONDS);
}

function actButton(text, act, seat) {
  const fields = [acts.elements.csrfmiddlewaretoken.cloneNode(), el("input", { type: "hidden", name: "seat", value: seat })];
  return el("form", { method: "post", action: acts.getAttribute("action") }, fields, el("button", { class: "plain", name: "act", value: act }, text));
}

function line(table, about, seat) {
  const name = isolated(seatName(table, seat));
  if (about.stand_in) return [el("span", {}, phrase("standsIn", { name, bot: isolated(about.stand_in) })), seat === table.seat && actButton(words.takeBack, "back", seat)];
  if (about.has_gone) return [el("span", {}, phrase("hasGone", { name })), actButton(words.handOver, "bot", seat)];
  return about.was_aided && seat !== table.seat && el("span", { class: "quiet small" }, phrase("usesAids", { name }));
}

export function showCompany(table, state) {
  dueAt = state.seconds_left === undefined ? null : performance.now() + state.seconds_left * 1000;
  drawClock();
  if (state.is_rematch_open) rematch.textContent = words.joinRematch;
  const seats = state.awaits === "nobody" ? [] : (state.company ?? []);
  if (JSON.stringify(seats) === shown) return; // or a button would lose the focus
  shown = JSON.stringify(seats);
  const lines = seats.map((about, seat) => line(table, about, seat)).filter(Boolean);
  fill(company, lines.map((each) => el("div", {}, each))).hidden = lines.length === 0;
  // On a phone it lies below the screen's edge. It must not pull the hand away during the person's own turn.
  if (company.querySelector("button") && !state.asked) company.scrollIntoView({ block: "nearest" });
}

setInterval(() => dueAt !== null && drawClock(), 250);
