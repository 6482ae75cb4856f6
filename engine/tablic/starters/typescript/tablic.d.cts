// The types of tablic.cjs, which has the rules of Tablić and the bot protocol. A site has both files.

export type Rank = "A" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "T" | "J" | "Q" | "K";
export type Suit = "C" | "D" | "H" | "S";
/** "TD" is the ten of diamonds. */
export type Card = `${Rank}${Suit}`;

/** The take of a lay-down is empty. */
export interface Move {
  card: Card;
  take: Card[];
}

export interface Turn extends Move {
  seat: number;
}

export const DECK: readonly Card[];

/** A rule set and a seating, from a `start` request. A seat's side is seat % sides. */
export class Rules {
  constructor(start: object);
  players: number;
  sides: number;
  values: Record<Rank, number[]>;
  points: Record<Card, number>;
  mostCards: number;
  sweep: number;
  facesByRank: boolean;
  lastCardSweep: boolean;
  challenges: boolean;
  pointsOf(cards: readonly Card[]): number;
  /** The take with most points, then most cards; empty if there is none. On a very crowded table, a good one. */
  bestTake(card: Card, table: readonly Card[]): Card[];
  /** The move of the house bot greedy: most points now, then most cards, or else the cheapest lay-down. */
  bestMove(hand: readonly Card[], table: readonly Card[]): Move;
  /** Whether the cards split into one or more groups of the card's value. */
  canTake(card: Card, take: readonly Card[]): boolean;
  /** Whether a legal move leaves cards that it could have taken too. */
  isShort(move: Move, table: readonly Card[]): boolean;
  /** Every take of a card, the larger first, or null if there are more than `most`. */
  takes(card: Card, table: readonly Card[], most?: number): Card[][] | null;
}

export interface Position {
  rules: Rules;
  hands: Card[][];
  table: Card[];
  piles: Card[][];
  sweeps: number[];
  /** Dealt from its start. */
  stock: Card[];
  leader: number;
  mover: number;
  lastCapture: number | null;
  /** The card that must be played again after a challenge. */
  replay: Card | null;
}

export interface Round extends Position {}

/** A round with all its cards. */
export class Round {
  constructor(position: Position & { over?: boolean });
  over: boolean;
  copy(): Round;
  /** The mover's legal moves in the protocol's order. Past 200, only each card's best take, and `more` is set. */
  moves(): Move[] & { more: boolean };
  /** Makes a legal move, which it does not check. A short move stands, as if nobody had challenged it. */
  apply(move: Move): void;
  /** Plays the round to its end with bestMove for every seat, and returns how many moves that took. */
  playOut(): number;
  /** A side's points in this round. The bonus for most cards is included once it is over. */
  points(side: number): number;
}

/** What one seat can see. It is made from a `start` request, and `read` takes each later one. */
export class View {
  constructor(start: object);
  rules: Rules;
  seat: number;
  side: number;
  target: number;
  moveMs: number;
  bankMs: number;
  /** Numbers from bot.toml or --param. */
  parameters: Record<string, number>;
  roundNumber: number;
  /** This round's moves so far. */
  turns: Turn[];
  hand: Card[];
  table: Card[];
  unseen: Card[];
  /** By side, like `sweeps` and `scores`. */
  captured: Card[][];
  sweeps: number[];
  scores: number[];
  handSizes: number[];
  stock: number;
  lastCapture: number | null;
  /** An opponent, when you are asked to challenge. */
  mover: number;
  /** The move that you may challenge. */
  pending: Turn | null;
  replay: Card | null;
  options: Move[];
  moreOptions: boolean;
  /** What `explain` has been told at this decision. */
  explainedMoves: (Move & { value: number | null })[];
  read(request: object): this;
  /** Like Math.random, but seeded for each game, so that a match repeats. */
  random(): number;
  /** Says what you think a move is worth, the higher the better. Your replay shows it on the cards. */
  explain(move: Move, value: number): void;
  /** A round that looks the same from this seat, with the unseen cards dealt at random. A pending move is not yet made. */
  sample(): Round;
}

/** Answers requests until input ends. Without `challenge`, the bot never challenges. */
export function run(play: (view: View) => Move, challenge?: (view: View) => unknown): void;
