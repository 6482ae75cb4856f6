// A Tablić bot to start from. Try it: tablic match bot.ts greedy
// tablic.cjs has the rules and tablic.d.cts their types, and a site has both files.
// What you print goes to a log that only you can read.

import { run, type Move, type View } from "./tablic.cjs";

// Chooses a move. view.hand and view.table are cards such as "TD", and view.options are your legal moves.
// It ignores what a move leaves for the next player: can you do better? view.sample() and playOut() may help.
function play(view: View): Move {
  function worth({ card, take }: Move): number {
    if (take.length === 0) return -view.rules.points[card]; // what is laid down may go to an opponent
    const sweep = take.length === view.table.length ? view.rules.sweep : 0;
    return 100 * (view.rules.pointsOf([card, ...take]) + sweep) + take.length;
  }
  return view.options.reduce((best, move) => (worth(move) > worth(best) ? move : best));
}

run(play);
