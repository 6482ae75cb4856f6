// The rules of Tablić and the bot protocol, for JavaScript. A site has this file, so you need not upload it.
//
// A card is its rank and then its suit: "TD" is the ten of diamonds. A move is { card, take }, and the take of
// a lay-down is an empty array.
"use strict";

const RANKS = "A23456789TJQK";
const DECK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const NUMBERS = new Map(DECK.map((card, number) => [card, number]));
const MOST_MOVES = 200;
const MAX_WORK = 200000;
const POINT = 64; // more than any number of cards

const inOrder = (cards) => [...cards].sort((a, b) => NUMBERS.get(a) - NUMBERS.get(b));
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const holds = (sums, value) => ((sums >> value) & 1) === 1;

/** Looks for the groups of one value that leave least behind: fewest points, then fewest cards, then the highest. */
class Search {
  constructor(value, members, lost) {
    this.value = value;
    this.cards = members.sort((a, b) => b.rank - a.rank || b.points - a.points || a.number - b.number);
    this.used = members.map(() => false);
    this.dropped = [];
    this.best = null;
    this.lost = lost;
    this.tie = 0;
    this.work = MAX_WORK;
    this.from(0, 0, 0);
  }

  get isSpent() {
    return this.work < 0 && this.lost !== Infinity;
  }

  from(at, lost, tie) {
    const { cards, used, dropped } = this;
    const before = dropped.length;
    while (!this.isSpent && (lost < this.lost || (lost === this.lost && tie < this.tie))) {
      while (used[at]) at++;
      if (at >= cards.length) {
        this.best = cards.filter((card) => !dropped.includes(card));
        this.lost = lost;
        this.tie = tie;
        break;
      }
      this.group(at, at, this.value, lost, tie);
      for (const { rank } = cards[at]; at < cards.length && cards[at].rank === rank; at++) {
        if (used[at] || cards[at].isRider) continue;
        dropped.push(cards[at]);
        lost += cards[at].worth;
        tie += cards[at].tie;
      }
    }
    while (dropped.length > before) dropped.pop();
  }

  /** Adds a card to a group that lacks `need`, and finishes it with later cards, trying one of each rank. */
  group(lead, at, need, lost, tie) {
    const { cards, used } = this;
    this.work--;
    if (this.isSpent) return;
    used[at] = true;
    for (const value of cards[at].values) {
      if (value === need) this.from(lead + 1, lost, tie);
      for (let next = at + 1, tried = -1; value < need && next < cards.length; next++) {
        if (used[next] || cards[next].rank === tried) continue;
        tried = cards[next].rank;
        if (cards[next].values[0] <= need - value) this.group(lead, next, need - value, lost, tie);
      }
    }
    used[at] = false;
  }
}

/** A rule set and a seating, from a `start` request. A seat's side is seat % sides. */
class Rules {
  #facts = new Map();

  constructor({ rules, players = 2, teams = false }) {
    this.players = players;
    this.sides = teams ? 2 : players;
    this.values = rules.values;
    this.points = Object.fromEntries(DECK.map((card) => [card, rules.points[card] ?? 0]));
    this.mostCards = rules.most_cards;
    this.sweep = rules.sweep;
    this.facesByRank = rules.faces === "rank";
    this.lastCardSweep = rules.last_card_sweep;
    this.challenges = rules.challenges;
    DECK.forEach((name, number) => {
      const [rank, points] = [number >> 2, this.points[name]];
      const byRank = this.facesByRank && rank >= 10;
      const values = byRank ? [] : rules.values[name[0]].filter((value) => value > 0).sort((a, b) => a - b);
      const isRider = !byRank && rules.values[name[0]].includes(0); // it goes along with any group
      const kin = byRank ? 1 << rank : isRider ? 1 : 0; // cards of one kin take each other without adding
      const sums = sum(values, (value) => 1 << value);
      const [worth, tie] = [POINT * points + 1, 2 ** (51 - number)];
      this.#facts.set(name, { name, number, rank, points, values, isRider, kin, sums, worth, tie });
    });
  }

  pointsOf(cards) {
    return sum(cards, (card) => this.#facts.get(card).points);
  }

  /** The take with most points, then most cards; empty if there is none. On a very crowded table, a good one. */
  bestTake(card, table) {
    return this.bestMove([card], table).take;
  }

  /** The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down. */
  bestMove(hand, table) {
    const lying = this.#look(table);
    const sums = sumsIn(lying);
    let kins = 0;
    for (const card of lying) kins |= card.kin;
    let best = null;
    let bestTake = [];
    let bestGain = -Infinity;
    for (const name of hand) {
      const card = this.#facts.get(name);
      const take = (sums & card.sums) | (kins & card.kin) ? bestTakeOf(card, lying, sums) : null;
      const sweep = take?.length === table.length ? this.sweep : 0;
      const gain = take ? worthOf(take) + POINT * (card.points + sweep) : -card.points;
      if (gain > bestGain || (gain === bestGain && card.number < best.number)) {
        best = card;
        bestTake = take ?? [];
        bestGain = gain;
      }
    }
    return { card: best.name, take: namesOf(bestTake) };
  }

  /** Whether the cards split into one or more groups of the card's value. */
  canTake(card, take) {
    return fitting(this.#facts.get(card), this.#look(take)) !== 0;
  }

  /** Whether a legal move leaves cards that it could have taken too. */
  isShort({ card: name, take }, table) {
    const card = this.#facts.get(name);
    const left = this.#look(table.filter((each) => !take.includes(each)));
    const open = (sumsIn(left) & card.sums) | (left.some((each) => each.kin & card.kin) ? 1 : 0);
    if (take.length === 0) return open !== 0;
    const fits = fitting(card, this.#look(take));
    return (fits & open) !== 0 || (fits > 1 && left.some((each) => each.isRider));
  }

  /** Every take of a card, the larger first, or null if there are more than `most`. */
  takes(name, table, most = MOST_MOVES) {
    const [card, lying, all] = [this.#facts.get(name), this.#look(table), new Map()];
    addUnions(lying.filter((each) => each.kin & card.kin).map((each) => [each]), [], all, most);
    const riders = lying.filter((each) => each.isRider).map((each) => [each]);
    for (const value of card.values) {
      const groups = new Map();
      addGroups(lying, [], value, groups, most);
      addUnions([...groups.values()], riders, all, most);
    }
    if (all.size > most) return null;
    return [...all].sort(([a, one], [b, other]) => other.length - one.length || b - a).map(([, take]) => namesOf(take));
  }

  #look(cards) {
    return cards.map((card) => this.#facts.get(card));
  }
}

const worthOf = (cards) => sum(cards, (card) => card.worth);
const keyOf = (cards) => sum(cards, (card) => card.tie);
const namesOf = (cards) => (cards.length > 1 ? [...cards].sort((a, b) => a.number - b.number) : cards).map((c) => c.name);

/** Bit n says that some of the cards add up to n. */
function sumsIn(cards) {
  let sums = 1;
  for (const { values } of cards) {
    if (values.length > 0) sums |= (sums << values[0]) | (sums << values[values.length - 1]);
  }
  return sums;
}

/** The caller knows that the cards hold a group. Takes that lose `lost` or more are of no interest. */
function mostFor(value, cards, lost) {
  const members = cards.filter((card) => card.values.length > 0 && card.values[0] <= value);
  const { best } = new Search(value, members, lost);
  if (best === null) return [];
  for (const card of cards) if (card.isRider && !best.includes(card)) best.push(card);
  return best;
}

function bestTakeOf(card, lying, sums) {
  let best = card.kin ? lying.filter((each) => each.kin & card.kin) : [];
  for (const value of card.values) {
    if (!holds(sums, value)) continue;
    const take = mostFor(value, lying, Infinity);
    if (best.length === 0 || (worthOf(take) - worthOf(best) || keyOf(take) - keyOf(best)) > 0) best = take;
  }
  return best;
}

/** The values of the card under which the take is whole, a bit each. Bit 0 is for a take without adding. */
function fitting(card, take) {
  const sums = sumsIn(take);
  const whole = card.values.filter((value) => holds(sums, value) && mostFor(value, take, 1).length === take.length);
  return sum(whole, (value) => 1 << value) | (take.length > 0 && take.every((each) => each.kin & card.kin) ? 1 : 0);
}

function addGroups(left, group, need, found, most) {
  for (; found.size <= most && holds(sumsIn(left), need); left = left.slice(1)) {
    const larger = [...group, left[0]];
    for (const value of left[0].values) {
      if (value === need) found.set(keyOf(larger), larger);
      if (value < need) addGroups(left.slice(1), larger, need - value, found, most);
    }
  }
}

function addUnions(groups, riders, all, most) {
  const takes = new Map(groups.map((group) => [keyOf(group), group]));
  for (const [key, take] of takes) { // the map grows as it is walked
    all.set(key, take);
    for (const more of takes.size > most ? [] : [...groups, ...riders]) {
      if (!more.some((card) => take.includes(card))) takes.set(key + keyOf(more), [...take, ...more]);
    }
  }
}

/** A round with all its cards. `stock` is dealt from its start. */
class Round {
  constructor({ rules, hands, table, piles, sweeps, stock, leader, mover, lastCapture, replay, over = false }) {
    this.rules = rules;
    this.hands = hands.map((hand) => [...hand]);
    this.table = [...table];
    this.piles = piles.map((pile) => [...pile]);
    this.sweeps = [...sweeps];
    this.stock = [...stock];
    this.leader = leader;
    this.mover = mover;
    this.lastCapture = lastCapture;
    this.replay = replay; // the card that must be played again after a challenge, or null
    this.over = over;
  }

  copy() {
    return new Round(this);
  }

  /** The mover's legal moves in the protocol's order. Past 200, only each card's best take, and `more` is set. */
  moves() {
    const { rules, table, replay } = this;
    const hand = replay ? [replay] : inOrder(this.hands[this.mover]);
    const takes = hand.map((card) => rules.takes(card, table));
    const more = takes.includes(null) || sum(takes, (each) => each.length + 1) > MOST_MOVES;
    const moves = hand.flatMap((card, at) => {
      const own = more ? [rules.bestTake(card, table)].filter((take) => take.length > 0) : takes[at];
      return [...own, []].map((take) => ({ card, take }));
    });
    return Object.assign(replay ? moves.filter((move) => !rules.isShort(move, table)) : moves, { more });
  }

  /** Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it. */
  apply({ card, take }) {
    const { rules, hands, stock } = this;
    const side = this.mover % rules.sides;
    hands[this.mover] = hands[this.mover].filter((each) => each !== card);
    this.mover = (this.mover + 1) % rules.players;
    this.replay = null;
    this.over = hands[this.mover].length === 0 && stock.length === 0;
    if (take.length === 0) {
      this.table.push(card);
    } else {
      this.table = this.table.filter((each) => !take.includes(each));
      this.piles[side].push(card, ...take);
      this.lastCapture = side;
      if (this.table.length === 0 && (!this.over || rules.lastCardSweep)) this.sweeps[side]++;
    }
    if (this.over) {
      const dealer = (this.leader + rules.players - 1) % rules.players;
      this.piles[this.lastCapture ?? dealer % rules.sides].push(...this.table.splice(0));
    } else if (hands[this.mover].length === 0) {
      const size = Math.min(6, stock.length / rules.players);
      for (let step = 0; step < rules.players; step++) hands[(this.leader + step) % rules.players] = stock.splice(0, size);
    }
  }

  /** Plays the round to its end with bestMove for every seat, and returns how many moves that took. */
  playOut() {
    let moves = 0;
    for (; !this.over; moves++) {
      this.apply(this.rules.bestMove(this.replay ? [this.replay] : this.hands[this.mover], this.table));
    }
    return moves;
  }

  /** A side's points in this round. The bonus for most cards is included once it is over. */
  points(side) {
    const { rules, piles } = this;
    const hasMost = piles.every((pile, other) => other === side || pile.length < piles[side].length);
    return rules.pointsOf(piles[side]) + rules.sweep * this.sweeps[side] + (this.over && hasMost ? rules.mostCards : 0);
  }
}

/** What one seat can see. It is made from a `start` request, and `read` takes each later one. */
class View {
  #seed;

  constructor(start) {
    this.rules = new Rules(start);
    this.seat = start.seat ?? 0;
    this.side = this.seat % this.rules.sides;
    this.target = start.target;
    this.moveMs = start.limits?.move_ms;
    this.parameters = start.parameters ?? {}; // numbers from bot.toml or --param
    this.turns = []; // this round's moves so far
    this.#seed = start.seed ?? 0;
  }

  read({ round, hand = [], table = [], captured = [], recent = [], move = null, ...request }) {
    this.explainedMoves = [];
    this.roundNumber = round;
    this.turns = [...this.turns, ...recent].filter((turn) => turn.round === round);
    this.hand = hand;
    this.table = table;
    this.captured = captured; // by side, like sweeps and scores
    this.sweeps = request.sweeps;
    this.scores = request.scores;
    this.stock = request.stock;
    this.handSizes = request.hand_sizes;
    this.lastCapture = request.last_capture;
    this.bankMs = request.bank_ms;
    this.pending = move; // the move that you may challenge, or null
    this.mover = move?.seat ?? this.seat;
    this.options = request.type === "play" ? request.options : [];
    this.moreOptions = request.more_options;
    this.replay = request.challenged ? request.options[0].card : null;
    const seen = new Set([...hand, ...table, ...captured.flat(), move?.card]);
    this.unseen = DECK.filter((card) => !seen.has(card));
    return this;
  }

  /** Says what the bot thinks a move is worth; higher is better. Its owner sees that on the cards. */
  explain(move, value) {
    if (this.explainedMoves.length === MOST_MOVES) return;
    this.explainedMoves.push({ card: move?.card, take: move?.take ?? [], value: typeof value === "number" ? value : null });
  }

  /** Like Math.random, but seeded for each game, so that a match repeats. */
  random() {
    let bits = (this.#seed = (this.#seed + 0x9e3779b9) | 0); // a counter, mixed as in MurmurHash3
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made. */
  sample() {
    const stock = [];
    for (const card of this.unseen) {
      const place = Math.floor(this.random() * (stock.length + 1));
      stock.push(stock[place] ?? card);
      stock[place] = card;
    }
    const hands = this.handSizes.map((size, seat) => {
      const known = seat === this.seat ? this.hand : seat === this.mover ? [this.pending.card] : [];
      return [...known, ...stock.splice(0, size - known.length)];
    });
    const { rules, table, captured: piles, sweeps, mover, lastCapture, replay } = this;
    const leader = this.roundNumber % rules.players;
    return new Round({ rules, hands, table, piles, sweeps, stock, leader, mover, lastCapture, replay });
  }
}

/** Answers requests until input ends. Without `challenge`, the bot never challenges. */
function run(play, challenge = () => false) {
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr); // what the bot prints goes to its log
  let view;
  function answerTo(line, stops) {
    const request = JSON.parse(line);
    let answer = request.options[0];
    if (request.type === "start") view = new View(request);
    if (request.type === "play" || request.type === "challenge") view.read(request);
    const decide = { play, challenge }[request.type];
    if (stops) debugger; // the next call is the bot's decision: step into it
    const decision = decide?.(view);
    if (request.type === "challenge") answer = { challenge: Boolean(decision) };
    if (request.type === "play") {
      if (typeof decision?.card !== "string") throw new TypeError("play() must return a move, such as view.options[0]");
      answer = { card: decision.card, take: decision.take ?? [] };
      if (view.explainedMoves.length) answer.values = view.explainedMoves;
    }
    send(`${JSON.stringify({ ...answer, id: request.id })}\n`);
  }
  const path = process.env.TABLIC_REQUESTS; // a file of requests leaves standard input to a debugger
  if (path) {
    const lines = require("fs").readFileSync(path, "utf8").trim().split(/\s*\n/);
    // Later, as with standard input: the lines below the call of run() may still have to set the bot up.
    setImmediate(() => lines.forEach((line, index) => answerTo(line, index === lines.length - 1)));
  } else {
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => answerTo(line, false));
  }
}

module.exports = { DECK, Round, Rules, View, run };
