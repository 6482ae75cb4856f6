// A game that plays itself, on the front page and on a bot's page.
import { Board, durationOf } from "../viewer/board.js";
import { fill, icon } from "../viewer/dom.js";
import { load } from "../viewer/loading.js";
import { mayMove } from "../viewer/motion.js";
import { words } from "../viewer/words.js";

const LAST_FRAME_MS = 5000;
const { games, words: translated } = JSON.parse(document.getElementById("table-data").textContent);
const [table, toggle] = ["top-game", "pause"].map((id) => document.getElementById(id));
Object.assign(words, translated);

let playing;

function setPlaying(wanted) {
  playing = wanted;
  const name = playing ? "pause" : "play";
  fill(toggle, icon(name));
  toggle.title = toggle.ariaLabel = words[name];
}

async function wait(ms) {
  do await new Promise((done) => setTimeout(done, ms));
  while (!playing || document.hidden);
}

async function play(game) {
  const { frames } = await load(game.url);
  const board = new Board(game);
  board.caption.ariaLive = "off";
  fill(table, board.root);
  for (const frame of frames) {
    board.show(frame, { speed: 1 });
    await wait(frame === frames.at(-1) ? LAST_FRAME_MS : durationOf(frame));
  }
}

toggle.addEventListener("click", () => setPlaying(!playing));
toggle.hidden = false;
setPlaying(mayMove());
try {
  for (let number = 0; ; number++) await play(games[number % games.length]);
} catch {
  toggle.hidden = true; // the record is gone, so the cards stay as they lie
}
