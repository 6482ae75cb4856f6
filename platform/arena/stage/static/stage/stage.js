// The stage: it shows the server's scene, plays a game's frames on time, and sends the presenter's clicks.
import { Board } from "../viewer/board.js";
import { fill } from "../viewer/dom.js";
import { words } from "../viewer/words.js";

// The audience gets only frames that are past, so it plays them a little more than one poll later, without gaps.
const AUDIENCE_DELAY_MS = 2500;
const PHONE = "(max-aspect-ratio: 1), (max-height: 30rem)";
const ACTS = { ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next", Enter: "next", ArrowLeft: "back", ArrowUp: "back", PageUp: "back", KeyR: "round" };
const SWITCHES = { KeyA: "unattended", KeyQ: "enlarge", KeyF: "fill" };

const byId = (id) => document.getElementById(id);
const [live, scene, clicker] = ["live", "scene", "clicker"].map(byId);
Object.assign(words, JSON.parse(byId("words").textContent));

let game = null;

// The page polls like any live page, but a game's frames come as JSON, so this script shows the answer.
live.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.frames = game?.frames.length ?? 0;
  if (clicker) detail.parameters.unattended = byId("unattended").ariaPressed;
});
live.addEventListener("htmx:beforeSwap", ({ detail }) => (detail.shouldSwap = false));
live.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  byId("cut-off").hidden = [200, 204].includes(xhr.status);
  if (xhr.status === 200) showNews(JSON.parse(xhr.response));
});

function showNews(news) {
  if (news.stamp) showScene(news);
  if ("unattended" in news) showMode(news.unattended);
  if (news.game) takeFrames(news.game);
}

function showScene(news) {
  scene.innerHTML = news.html;
  live.dataset.stamp = news.stamp;
  scene.dataset.scene = news.scene;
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
async function press(act) {
  const { step, csrfmiddlewaretoken: token } = clicker.elements;
  const body = new URLSearchParams({ act, step: step.value });
  try {
    await fetch(clicker.action, { method: "POST", body, headers: { "X-CSRFToken": token.value }, redirect: "manual" });
    htmx.ajax("GET", live.getAttribute("hx-get"), { source: live, target: live });
  } catch {
    byId("cut-off").hidden = false;
  }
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
