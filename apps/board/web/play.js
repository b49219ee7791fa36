// A game against the computer.

import { ask, Lane, Refusal } from "./api.js";
import { byId, enable, make, say } from "./dom.js";
import { keep, kept } from "./storage.js";

/** @import { Board } from "./board.js" */

/** So that the player sees their own move land first. */
const LEAST_REPLY_MS = 250;

/** @type {Side[]} */
const SIDES = ["attackers", "defenders"];

/**
 * The player's game of a variant, as the device has it.
 * @param {string} variant
 * @returns {OwnGame}
 */
export function ownGame(variant) {
  const own = kept().games[variant];
  if (Array.isArray(own?.game?.moves) && SIDES.includes(own.side)) return own;
  return { game: { variant, start: null, moves: [] }, side: "defenders", isStarted: false, isCounted: false };
}

export class Play {
  #turns = new Lane();
  #hints = new Lane();
  #board;
  #levels;
  #own;
  /** How many plies Undo takes back. */
  #undoable = 0;

  /**
   * @param {Board} board
   * @param {Level[]} levels
   * @param {Game} [from] A position to start a new game from.
   */
  constructor(board, levels, from) {
    this.#board = board;
    this.#levels = levels;
    this.#own = ownGame(board.variant.id);
    byId("side").onclick = () => this.#restart(SIDES[1 - SIDES.indexOf(this.#own.side)]);
    byId("new-game").onclick = () => this.#restart(this.#own.side);
    byId("start").onclick = () => {
      this.#restart(this.#own.side);
      board.focus();
    };
    byId("level").onclick = () => {
      keep((all) => (all.level = (this.#level() + 1) % levels.length));
      this.#drawPanel();
    };
    byId("undo").onclick = () => {
      this.#own.game.moves.length -= this.#undoable;
      this.#advance();
    };
    byId("hint").onclick = () => this.#hints.run((signal) => this.#hint(signal));
    if (from) this.#restart(this.#own.side, from.start);
    else this.#advance();
  }

  leave() {
    this.#turns.cancel();
    this.#hints.cancel();
  }

  #level() {
    const { level = 0 } = kept();
    return this.#levels[level] ? level : 0;
  }

  /**
   * @param {Side} side
   * @param {Game["start"]} start
   */
  #restart(side, start = null) {
    this.#own = {
      game: { variant: this.#board.variant.id, start, moves: [] },
      side,
      isStarted: true,
      isCounted: false,
    };
    this.#advance();
  }

  #save() {
    keep((all) => (all.games[this.#board.variant.id] = this.#own));
  }

  /** Catches the page up with the game, and has the computer reply if it is its turn. */
  #advance() {
    this.#hints.cancel();
    this.#board.lock();
    ["undo", "hint"].forEach((id) => enable(id, false));
    this.#save();
    this.#drawPanel();
    this.#turns.run(async (signal) => {
      const { game, side, isStarted } = this.#own;
      const view = await ask("view", game, signal).catch((error) => {
        // A kept game that the engine refuses can never be carried on.
        if (error instanceof Refusal && (game.moves.length > 0 || game.start)) this.#restart(side);
        throw error;
      });
      this.#show(view);
      if (view.ending || !isStarted || view.side_to_move === side) return;
      const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
      const [move] = await Promise.all([ask("move", { ...game, level: this.#level() }, signal), pause]);
      signal.throwIfAborted();
      this.#play(move);
    });
  }

  /** @param {string} move */
  #play(move) {
    this.#own.game.moves.push(move);
    this.#advance();
  }

  /** @param {View} view */
  #show(view) {
    const { game, side, isStarted } = this.#own;
    const isOurs = view.side_to_move === side;
    const mayMove = isStarted && isOurs && !view.ending;
    this.#board.show(view, mayMove ? (move) => this.#play(move) : undefined);
    this.#undoable = isOurs ? 2 : 1;
    enable("undo", game.moves.length >= this.#undoable);
    enable("hint", mayMove);
    byId("curtain").hidden = isStarted && !view.ending;
    // At the end, the card keeps clear of the move that decided the game.
    const isLow = Number(view.last?.to.slice(1)) <= this.#board.variant.size / 2;
    byId("curtain").style.alignItems = view.last ? (isLow ? "start" : "end") : "center";
    byId("start").textContent = isStarted ? "Play again" : "Play";
    const last = view.last ? `${isOurs ? "The computer" : "You"} played ${view.last.text}. ` : "";
    if (view.ending) {
      const result = view.ending.winner === side ? "won" : view.ending.winner === "draw" ? "drawn" : "lost";
      this.#count(result);
      byId("curtain-text").textContent = { won: "You win!", lost: "You lose.", drawn: "Nobody wins." }[result];
      say(last + view.ending.text);
    } else {
      const { king } = this.#board.variant;
      byId("curtain-text").textContent = side === "defenders" ? `Bring the ${king} to safety.` : `Catch the ${king}.`;
      say(isStarted ? last + (isOurs ? "Your move." : "The computer is thinking…") : "");
    }
  }

  /**
   * A game from the real start counts once, by its first ending.
   * @param {keyof Tally} result
   */
  #count(result) {
    if (this.#own.isCounted || this.#own.game.start) return;
    this.#own.isCounted = true;
    this.#save();
    const tally = this.#tally(this.#own.side);
    keep(
      (all) => (all.records[`${this.#board.variant.id} ${this.#own.side}`] = { ...tally, [result]: tally[result] + 1 }),
    );
    this.#drawPanel();
  }

  /**
   * @param {Side} side
   * @returns {Tally}
   */
  #tally(side) {
    return kept().records[`${this.#board.variant.id} ${side}`] ?? { won: 0, lost: 0, drawn: 0 };
  }

  #drawPanel() {
    const { name, sight } = this.#levels[this.#level()];
    byId("side").replaceChildren(`You: ${this.#own.side}`, make("small", {}, "tap to swap sides"));
    byId("level").replaceChildren(name, make("small", {}, sight));
    const rows = SIDES.map((side) => {
      const { won, lost, drawn } = this.#tally(side);
      return make(
        "tr",
        {},
        make("th", { scope: "row" }, `as ${side}`),
        ...[won, lost, drawn].map((count) => make("td", {}, String(count))),
      );
    });
    byId("record").replaceChildren(...rows);
  }

  /** @param {AbortSignal} signal */
  async #hint(signal) {
    say("Looking for a good move…");
    const move = await ask("move", { ...this.#own.game, level: this.#levels.length - 1 }, signal);
    this.#board.hint(move);
    say(`Try ${move}.`);
  }
}
