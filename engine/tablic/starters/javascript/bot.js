// A Tablić bot. It reads one JSON request a line, and prints one JSON answer a line.
// Try it: tablic match bot.js greedy
//
// Every request has `options`, a list of valid answers. Use console.error for your own notes:
// they go to a log that only you can read.

const readline = require("readline");

let rules; // from the request that starts a game

function points(card) {
  return rules.points[card] ?? 0;
}

// How good a move is. This is the place to make the bot stronger.
// A card is its rank and then its suit: "TD" is the ten of diamonds.
function worth(move, request) {
  const take = move.take ?? [];
  if (take.length === 0) {
    return -points(move.card); // what is laid down may go to an opponent
  }
  let won = points(move.card);
  for (const card of take) won += points(card);
  if (take.length === request.table.length) won += rules.sweep;
  return 100 * won + take.length; // points first, and then the number of cards
}

function choose(request) {
  if (request.type === "start") rules = request.rules;
  // The first option says "ready", declines a challenge, and suits any request that is new to us.
  let best = request.options[0];
  if (request.type === "play") {
    for (const move of request.options) {
      if (worth(move, request) > worth(best, request)) best = move;
    }
  }
  return best;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ ...choose(request), id: request.id }));
});
