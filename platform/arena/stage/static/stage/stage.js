// The stage: it shows the server's scene, plays a game's frames on time, and sends the presenter's clicks.
import { Board } from "../viewer/board.js";
import { fill } from "../viewer/dom.js";
import { words } from "../viewer/words.js";

const POLL_MS = 2000;
// The audience gets only frames that are past, so it plays them this much later, without gaps.
const AUDIENCE_DELAY_MS = POLL_MS + 500;
const PHONE = "(max-aspect-ratio: 1), (max-height: 30rem)";
const ACTS = { ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next", Enter: "next", ArrowLeft: "back", ArrowUp: "back", PageUp: "back", KeyR: "round" };
const SWITCHES = { KeyA: "unattended", KeyQ: "enlarge", KeyF: "fill" };

const byId = (id) => document.getElementById(id);
const [scene, clicker] = [byId("scene"), byId("clicker")];
Object.assign(words, JSON.parse(byId("words").textContent));

let game = null;
let turn = Promise.resolve();

/** Runs requests one after another, so that an old answer never replaces a newer one. */
function inTurn(work) {
  turn = turn.then(work).then(() => true, () => false).then((hasWorked) => (byId("cut-off").hidden = hasWorked));
  return turn;
}

async function refresh() {
  const query = new URLSearchParams({ stamp: scene.dataset.stamp, frames: game?.frames.length ?? 0 });
  if (clicker) query.set("unattended", byId("unattended").ariaPressed);
  const answer = await fetch(`${scene.dataset.url}?${query}`, { signal: AbortSignal.timeout(30_000) });
  if (!answer.ok) throw new Error(answer.statusText);
  const news = answer.status === 204 ? {} : await answer.json();
  if (news.stamp) showScene(news);
  if ("unattended" in news) showMode(news.unattended);
  if (news.game) takeFrames(news.game);
}

function showScene(news) {
  scene.innerHTML = news.html;
  Object.assign(scene.dataset, { stamp: news.stamp, scene: news.scene });
  if (clicker) clicker.elements.step.value = news.step;
  game = null;
  bringIntoView();
}

/** On a phone the scene is larger than the screen, so this scrolls to the match that has just been decided. */
function bringIntoView() {
  const focus = scene.querySelector(".moved");
  if (!matchMedia(PHONE).matches) return;
  if (focus) focus.scrollIntoView({ block: "center", inline: "center" });
  else scrollTo(0, 0);
}

function showMode(isUnattended) {
  Object.assign(byId("unattended"), { ariaPressed: isUnattended, value: isUnattended ? "attended" : "unattended" });
}

function takeFrames({ players, frames, elapsed }) {
  if (!game) {
    const board = new Board(players);
    board.caption.ariaLive = "off";
    fill(byId("card-table"), board.root);
    game = { board, frames: [], start: performance.now() - elapsed + (clicker ? 0 : AUDIENCE_DELAY_MS) };
  }
  game.frames.push(...frames);
  showDueFrame();
}

function showDueFrame() {
  if (!game?.frames.length) return;
  const { board, frames, start } = game;
  const due = Math.max(frames.findLastIndex(({ at }) => at <= performance.now() - start), 0);
  if (frames[due] !== board.frame) board.show(frames[due], { speed: frames[due - 1] === board.frame ? 1.6 : 0 });
}

/** The step is the one on show at the click, so a second click before the answer does nothing. */
function press(act) {
  const { step, csrfmiddlewaretoken: token } = clicker.elements;
  const body = new URLSearchParams({ act, step: step.value });
  return inTurn(async () => {
    await fetch(clicker.action, { method: "POST", body, headers: { "X-CSRFToken": token.value }, redirect: "manual" });
    await refresh();
  });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if ([" ", "Enter"].includes(event.key) && event.target.closest("a, button")) return;
  const act = ACTS[event.key] ?? ACTS[event.code];
  if (act) press(act);
  else if (SWITCHES[event.code]) byId(SWITCHES[event.code]).click();
  else return;
  event.preventDefault();
}

function setUpClicker() {
  byId("enlarge").addEventListener("click", () => (byId("enlarge").ariaPressed = byId("follow").classList.toggle("large")));
  byId("fill").addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()));
  clicker.addEventListener("submit", (event) => {
    event.preventDefault();
    press(event.submitter.value);
  });
  // After a mouse click the space bar must still mean "next".
  clicker.addEventListener("click", (event) => event.detail && document.activeElement.blur());
  document.addEventListener("keydown", onKey);
}

if (clicker) setUpClicker();
bringIntoView();
setInterval(showDueFrame, 50);
for (;;) {
  if (!document.hidden) await inTurn(refresh);
  await new Promise((done) => setTimeout(done, POLL_MS));
}
