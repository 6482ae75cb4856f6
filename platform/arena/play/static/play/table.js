// One person's game: shows what has happened, asks for a decision, and waits for the bots.
import { Board, durationOf } from "../viewer/board.js";
import { cardsText, cardText } from "../viewer/card.js";
import { el, fill } from "../viewer/dom.js";
import { caption, isolated, seatName, sideOf } from "../viewer/captions.js";
import { phrase, words } from "../viewer/words.js";
import { cardCounter } from "./counter.js";
import { Picking } from "./picking.js";
import { ask, button, offerFocus } from "./prompt.js";
import { Refused, Server } from "./server.js";

const [POLL_MS, RETRY_MS, SLOW_MS] = [150, 2000, 10_000];
const RECENT = 5;
const PACE = 0.75;

const part = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const table = JSON.parse(part("table-data").textContent);
Object.assign(words, table.words);

const aids = ["hints", "counter"].map(part);
const server = new Server(table, () => Object.fromEntries(aids.filter((aid) => aid.checked).map((aid) => [aid.id, 1])));
const board = new Board(table, { near: table.seat, seen: table.seat });
let state = null;
let question = null; // what the person is being asked
let counter = null; // as of the frame on show
let shownUntil = 0;

function note(frame) {
  if (frame.kind === "short" || (frame.kind === "deal" && frame.move)) return;
  part("recent").append(el("li", {}, caption(table, frame)));
  if (part("recent").children.length > RECENT) part("recent").firstChild.remove();
}

/** Each frame stays long enough to be followed. A round's points stay until the person goes on. */
async function showFrames(frames) {
  for (const frame of frames) {
    const isRepeat = board.frame.kind === "short" && frame.kind === "move";
    if (!isRepeat && !part("quick").checked) await sleep(shownUntil - performance.now());
    board.show(frame, { speed: 1 });
    note(frame);
    countAlong(frame);
    if (!isRepeat) shownUntil = performance.now() + durationOf(frame) * PACE;
    if (frame.kind === "round") {
      await new Promise((goOn) => {
        ask(phrase("roundOver", { round: frame.round + 1 }), [button("next", frames.at(-1).kind === "end" ? words.seeResult : words.goOn, goOn)]);
        offerFocus();
      });
      remember(`tally-${table.url}`, frame.round, "sessionStorage");
      ask("");
      shownUntil = 0;
    }
  }
}

/** The state's counter is ahead of the frames, and may be the next round's. */
function countAlong(frame) {
  if (frame.kind === "round") counter = { unseen: [], points: frame.tally.map(({ total }) => total) };
  else if (frame.kind === "deal" && !frame.move) counter = null;
  else if (counter) counter = { ...counter, unseen: counter.unseen.filter((card) => card !== frame.card && !frame.hands[table.seat].includes(card)) };
  drawCounter();
}

function showCounter() {
  if (!["round", "end"].includes(board.frame.kind)) ({ counter } = state);
  drawCounter();
}

function drawCounter() {
  fill(part("counted"), part("counter").checked && counter && cardCounter(table, counter));
}

const hasChosenAids = ({ query }) => aids.every((aid) => aid.checked === (aid.id in query));

/** The server sends hints and the counter only when asked, so a change of mind needs a request. */
async function updateAids() {
  if (state?.awaits !== "person" || hasChosenAids(state)) return;
  const latest = await server.state(state.step).catch(() => null);
  if (latest?.step !== state.step || !hasChosenAids(latest)) return;
  Object.assign(state, { hint: latest.hint, counter: latest.counter, query: latest.query });
  showCounter();
  question?.refresh();
}

function askChallenge(decide) {
  const { seat, card } = board.frame;
  const hint = state.hint && el("span", { class: "hint" }, phrase("wouldTake", { cards: cardsText(state.hint.take) }));
  ask([phrase("askChallenge", { name: isolated(seatName(table, seat)), card: cardText(card) }), hint], [
    button("allow", words.allow, () => decide({ challenge: "no" }), { plain: true }),
    button("challenge", words.challenge, () => decide({ challenge: "yes" })),
  ]);
}

function awaitDecision() {
  return new Promise((decide, fail) => {
    if (state.asked === "move") {
      const play = (card, take) => decide({ card, take: take.join(" ") });
      question = new Picking(board, server, state, { challenges: table.challenges, play, fail });
    } else {
      question = { refresh: () => askChallenge(decide), close() {}, fail };
      question.refresh();
      offerFocus();
    }
  });
}

/** The game may have gone on in another tab. */
async function catchUp() {
  const asked = question;
  const latest = asked && (await server.state(state.step).catch(() => null));
  if (latest && asked === question && latest.step !== state.step) asked.fail(new Refused(409, ""));
}

async function takeTurn() {
  await Promise.all([sliding(), updateAids()]);
  const decision = await awaitDecision().finally(() => {
    question?.close();
    question = null;
  });
  shownUntil = 0;
  ask("");
  return server.decide({ ...decision, step: state.step });
}

/** Turning cards into buttons draws them afresh, which would cut their slide short. */
function sliding() {
  return Promise.allSettled(board.root.getAnimations({ subtree: true }).map((slide) => slide.finished));
}

async function awaitBots() {
  const since = performance.now();
  for (;;) {
    const next = await server.state(state.step);
    if (next.step !== state.step || next.awaits !== "bot") return next;
    const isSlow = performance.now() - since > SLOW_MS;
    const text = next.full ? words.full : isSlow ? words.slow : phrase("thinking", { name: isolated(seatName(table, next.turn)) });
    ask(text, [], "quiet");
    await sleep(next.full || isSlow ? RETRY_MS : POLL_MS);
  }
}

function finish() {
  const { places, message } = board.frame;
  const isFirst = places[sideOf(table, table.seat)] === 1;
  const isShared = places.indexOf(1) !== places.lastIndexOf(1);
  ask(el("strong", {}, !isFirst ? words.youLose : isShared ? words.shared : words.youWin));
  fill(part("fault"), message).hidden = !message;
  fill(part("seed").lastChild, state.seed);
  part("afterwards").hidden = part("seed").hidden = false;
  part("leave").hidden = true;
  offerFocus(part("afterwards").firstElementChild);
}

/** The place of a round's points that the person has not yet gone on from, or else the end. */
function unseenTallyAt(frames) {
  const at = frames.findLastIndex(({ kind }) => kind === "round");
  const hasPlayedOn = frames.slice(at).some((frame) => frame.card && frame.seat === table.seat);
  const isSeen = at < 0 || hasPlayedOn || recall(`tally-${table.url}`, "sessionStorage") === String(frames[at].round);
  return isSeen ? frames.length : at;
}

/** From wherever the server says that the game is. */
async function playOn() {
  state = await server.state(null);
  ask("");
  fill(part("board"), board.root);
  part("recent").replaceChildren();
  const unseen = state.frames.splice(unseenTallyAt(state.frames));
  state.frames.forEach(note);
  board.show(state.frames.at(-1) ?? unseen[0]);
  await showFrames(unseen);
  shownUntil = performance.now() + 600;
  showCounter();
  while (state.awaits !== "nobody") {
    state = await (state.awaits === "person" ? takeTurn() : awaitBots());
    ask("");
    await showFrames(state.frames);
    showCounter();
  }
  finish();
}

function remember(name, value, storage) {
  try {
    window[storage].setItem(`play-${name}`, value);
  } catch { /* a browser may forbid storage */ }
}

function recall(name, storage) {
  try {
    return window[storage].getItem(`play-${name}`);
  } catch {
    return null;
  }
}

for (const aid of [...aids, part("quick")]) {
  aid.checked = Boolean(recall(aid.id, "localStorage"));
  aid.addEventListener("change", () => {
    remember(aid.id, aid.checked ? "on" : "", "localStorage");
    drawCounter();
    updateAids();
  });
}
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());

for (;;) {
  try {
    await playOn();
    break;
  } catch (error) {
    const status = error instanceof Refused ? error.status : 0;
    if ([403, 404].includes(status)) {
      ask(error.message || words.gone, [], "bad");
      break;
    }
    if (!status && !["TypeError", "TimeoutError", "AbortError"].includes(error.name)) throw error;
    ask([400, 409].includes(status) ? error.message : words.offline, [], "bad");
    if (status !== 409) await sleep(RETRY_MS);
  }
}
