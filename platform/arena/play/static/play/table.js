// One seat's game: shows what has happened, asks for a decision, and waits for the others.
import { Board, durationOf } from "../viewer/board.js";
import { cardsText, cardText } from "../viewer/card.js";
import { el, fill } from "../viewer/dom.js";
import { caption, isolated, seatName, sideOf } from "../viewer/captions.js";
import { phrase, words } from "../viewer/words.js";
import { showCompany } from "./company.js";
import { cardCounter } from "./counter.js";
import { Feed, sleep } from "./feed.js";
import { Picking } from "./picking.js";
import { ask, button, offerFocus } from "./prompt.js";
import { Refused, Server } from "./server.js";

const [THINKING_MS, RETRY_MS, SLOW_MS, TALLY_ON_THE_CLOCK_MS] = [400, 2000, 10_000, 8000];
const RECENT = 5;
const PACE = 0.75;

const part = (id) => document.getElementById(id);
const table = JSON.parse(part("table-data").textContent);
Object.assign(words, table.words);

const aids = ["hints", "counter"].map(part).filter(Boolean); // an event has none
const server = new Server(table, () => Object.fromEntries(aids.filter((aid) => aid.checked).map((aid) => [aid.id, 1])));
const board = new Board(table, { near: table.seat, seen: table.seat });
let feed = null;
let question = null; // what the person is being asked
let counter = null; // as of the frame on show
let shownUntil = 0;

function note(frame) {
  if (frame.kind === "short" || (frame.kind === "deal" && frame.move)) return;
  part("recent").append(el("li", {}, caption(table, frame)));
  if (part("recent").children.length > RECENT) part("recent").firstChild.remove();
}

/** Whether a friend has moved since the frame on show. Their move does not wait for a pause to end. */
function isBehindAFriend(coming) {
  const isFriends = (seat) => seat !== table.seat && feed.state.company?.[seat]?.is_bot === false && !feed.state.company[seat].stand_in;
  return [coming, ...feed.frames].some((frame) => frame?.card && isFriends(frame.kind === "challenge" ? frame.by : frame.seat));
}

/** Each frame stays long enough to be followed. A round's points stay until the person goes on. */
async function showFrame(frame) {
  const isRepeat = board.frame.kind === "short" && frame.kind === "move";
  if (!isRepeat && !part("quick").checked) await Promise.race([sleep(shownUntil - performance.now()), feed.until(() => isBehindAFriend(frame))]);
  board.show(frame, { speed: 1 });
  note(frame);
  countAlong(frame);
  if (!isRepeat) shownUntil = performance.now() + durationOf(frame) * PACE;
  if (frame.kind !== "round") return;
  await new Promise((goOn, fail) => {
    ask(phrase("roundOver", { round: frame.round + 1 }), [button("next", feed.frames.at(-1)?.kind === "end" ? words.seeResult : words.goOn, goOn)]);
    offerFocus();
    feed.until(isBehindAFriend).then(goOn, fail);
    // The clock starts only when the bots that come first have moved.
    feed.until(() => feed.state.seconds_left !== undefined).then(() => setTimeout(goOn, TALLY_ON_THE_CLOCK_MS), fail);
  });
  remember(`tally-${table.url}`, frame.round, "sessionStorage");
  ask("");
  shownUntil = 0;
}

/** The state's counter is ahead of the frames, and may be the next round's. */
function countAlong(frame) {
  if (frame.kind === "round") counter = { unseen: [], points: frame.tally.map(({ total }) => total) };
  else if (frame.kind === "deal" && !frame.move) counter = null;
  else if (counter) counter = { ...counter, unseen: counter.unseen.filter((card) => card !== frame.card && !frame.hands[table.seat].includes(card)) };
  drawCounter();
}

function showCounter() {
  if (!["round", "end"].includes(board.frame.kind)) ({ counter } = feed.state);
  drawCounter();
}

function drawCounter() {
  fill(part("counted"), part("counter")?.checked && counter && cardCounter(table, counter));
}

const aidsIn = ({ query }) => aids.map((aid) => aid.id in query).join();
const hasChosenAids = ({ query }) => aids.every((aid) => aid.checked === (aid.id in query));

/** The server sends hints and the counter only when asked, so a change of mind needs a request. */
async function updateAids() {
  if (feed && !hasChosenAids(feed.state)) await feed.refresh();
}

function onChange(state) {
  showCompany(table, state);
  if (question?.step !== state.step || question.aids === aidsIn(state)) return;
  Object.assign(question, { state, aids: aidsIn(state) });
  showCounter();
  question.refresh();
}

function askChallenge(decide) {
  const { seat, card } = board.frame;
  const { state } = feed;
  const hint = state.hint && el("span", { class: "hint" }, phrase("wouldTake", { cards: cardsText(state.hint.take) }));
  ask([phrase("askChallenge", { name: isolated(seatName(table, seat)), card: cardText(card) }), hint], [
    button("allow", words.allow, () => decide({ challenge: "no" }), { plain: true }),
    button("challenge", words.challenge, () => decide({ challenge: "yes" })),
  ]);
}

/** Resolves with the decision, or with nothing if the clock, a bot or another tab has made it first. */
function awaitDecision(state) {
  return new Promise((decide, fail) => {
    if (state.asked === "move") {
      const play = (card, take) => decide({ card, take: take.join(" ") });
      question = new Picking(board, server, state, { challenges: table.challenges, play, fail });
    } else {
      question = { refresh: () => askChallenge(decide), close() {} };
      question.refresh();
      offerFocus();
    }
    Object.assign(question, { step: state.step, aids: aidsIn(state) });
    feed.until(() => feed.state.step !== state.step || !feed.state.asked).then(() => decide(null), fail);
  });
}

async function takeTurn() {
  await Promise.all([sliding(), updateAids()]);
  const { state } = feed;
  if (feed.frames.length || !state.asked) return;
  const decision = await awaitDecision(state).finally(() => {
    question?.close();
    question = null;
  });
  shownUntil = 0;
  ask("");
  if (decision) await feed.decide(decision, state.step);
  else board.show(board.frame);
}

/** Turning cards into buttons draws them afresh, which would cut their slide short. */
function sliding() {
  return Promise.allSettled(board.root.getAnimations({ subtree: true }).map((slide) => slide.finished));
}

async function awaitOthers() {
  const { full, turn, awaits } = feed.state;
  const thinking = phrase("thinking", { name: isolated(seatName(table, turn)) });
  const timers = [
    setTimeout(() => ask(full ? words.full : thinking, [], "quiet"), THINKING_MS),
    setTimeout(() => awaits === "bot" && !full && ask(words.slow, [], "quiet"), SLOW_MS),
  ];
  await feed.changed().finally(() => timers.forEach(clearTimeout));
  if (feed.frames.length) ask("");
}

/** An event counts points, and there a bot's fault costs the person nothing, even if it is their partner. */
function verdict({ places, fault, seat }) {
  if (table.is_in_event && fault && seat !== table.seat) return words.pointsToYou;
  const isFirst = places[sideOf(table, table.seat)] === 1;
  const isShared = places.indexOf(1) !== places.lastIndexOf(1);
  return !isFirst ? words.youLose : isShared ? words.shared : words.youWin;
}

function causeOfFault(frame) {
  const isPartners = frame.seat !== table.seat && sideOf(table, frame.seat) === sideOf(table, table.seat);
  if (!isPartners) return caption(table, frame);
  return phrase("partnerFaulted", { name: isolated(seatName(table, frame.seat)), fault: words.faults[frame.fault] });
}

function finish() {
  const { fault, message } = board.frame;
  ask([fault && el("span", { class: "cause" }, causeOfFault(board.frame)), el("strong", {}, verdict(board.frame))]);
  fill(part("fault"), message).hidden = !message;
  fill(part("seed").lastChild, feed.state.seed);
  part("seed").hidden = !feed.state.seed;
  part("afterwards").hidden = false;
  part("leave").hidden = true;
  offerFocus(part("afterwards").querySelector("a, button"));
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
  feed?.close();
  const state = await server.state();
  ask("");
  fill(part("board"), board.root);
  part("recent").replaceChildren();
  const past = state.frames.splice(0, unseenTallyAt(state.frames));
  past.forEach(note);
  board.show(past.at(-1) ?? state.frames[0]);
  shownUntil = state.frames.length ? 0 : performance.now() + 600;
  feed = new Feed(server, state, onChange);
  showCompany(table, state);
  for (;;) {
    while (feed.frames.length) await showFrame(feed.frames.shift());
    showCounter();
    if (feed.state.awaits === "nobody") return finish();
    await (feed.state.asked ? takeTurn() : awaitOthers());
  }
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
// The game may have gone on in another tab.
addEventListener("focus", () => question && feed.refresh());
document.addEventListener("visibilitychange", () => document.hidden || (question && feed.refresh()));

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
    if (!status && !["TypeError", "TimeoutError", "AbortError", "SyntaxError"].includes(error.name)) throw error;
    ask([400, 409].includes(status) ? error.message : words.offline, [], "bad");
    if (status !== 409) await sleep(RETRY_MS);
  }
}
