// The player's game of a variant, as the device keeps it. Several tabs may share it.

import { keep, kept } from "./storage.js";

/** @type {Side[]} */
export const SIDES = ["attackers", "defenders"];

/** How many replaced games Undo can reach. */
const EARLIER_GAMES = 10;

/** @param {OwnGame | undefined} own */
function isSound(own) {
  return Array.isArray(own?.game?.moves) && SIDES.includes(own.side);
}

/**
 * @param {string} variant
 * @returns {OwnGame}
 */
export function ownGame(variant) {
  const own = kept().games[variant];
  if (isSound(own)) return { ...own, earlier: Array.isArray(own.earlier) ? own.earlier.filter(isSound) : [] };
  return { game: { variant, start: null, moves: [] }, side: "defenders", isStarted: false, isCounted: false };
}

/**
 * @param {Kept} all
 * @param {string} variant
 * @param {Side} side
 * @returns {Tally}
 */
export function tally(all, variant, side) {
  return all.records[`${variant} ${side}`] ?? { won: 0, lost: 0, drawn: 0 };
}

/** A change is made only to the game that this tab last saw. Each says whether it was made. */
export class KeptGame {
  #variant;

  /** @param {string} variant */
  constructor(variant) {
    this.#variant = variant;
    this.own = ownGame(variant);
  }

  /** Takes up what another tab has done, and says whether there was anything. */
  catchUp() {
    const seen = JSON.stringify(this.own);
    this.own = ownGame(this.#variant);
    return JSON.stringify(this.own) !== seen;
  }

  /** @param {(all: Kept) => OwnGame} next */
  #change(next) {
    if (this.catchUp()) return false;
    keep((all) => (all.games[this.#variant] = next(all)));
    this.catchUp();
    return true;
  }

  /** @param {string[]} moves */
  #setMoves(moves) {
    return this.#change(() => ({ ...this.own, game: { ...this.own.game, moves } }));
  }

  /** @param {string} move */
  play(move) {
    return this.#setMoves([...this.own.game.moves, move]);
  }

  /** @param {number} plies */
  takeBack(plies) {
    return this.#setMoves(this.own.game.moves.slice(0, -plies));
  }

  /**
   * The game in progress is set aside, unless it is a mere first move on top of one that was.
   * @param {Side} side
   * @param {Game["start"]} start
   */
  restart(side, start) {
    this.catchUp();
    const { earlier = [], ...last } = this.own;
    const { moves } = last.game;
    const isWorthKeeping = moves.length > 1 || Boolean(last.game.start) || (moves.length > 0 && earlier.length === 0);
    return this.#change(() => ({
      game: { variant: this.#variant, start, moves: [] },
      side,
      isStarted: true,
      isCounted: false,
      earlier: [...earlier, ...(isWorthKeeping ? [last] : [])].slice(-EARLIER_GAMES),
    }));
  }

  /** Returns to the game that was last set aside. */
  bringBack() {
    const { earlier = [] } = this.own;
    return this.#change(() => ({ ...(earlier.at(-1) ?? this.own), earlier: earlier.slice(0, -1) }));
  }

  /**
   * A game from the real start counts once, by its first ending. The count and its mark are one write.
   * @param {keyof Tally} result
   */
  count(result) {
    const { game, side, isCounted } = this.own;
    if (isCounted || game.start) return false;
    return this.#change((all) => {
      const before = tally(all, this.#variant, side);
      all.records[`${this.#variant} ${side}`] = { ...before, [result]: before[result] + 1 };
      return { ...this.own, isCounted: true };
    });
  }
}
