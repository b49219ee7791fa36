// Solving puzzles: the player finds each move of a forced win, and the engine defends.

import { ask, Lane } from "./api.js";
import { byId, counted, enable, say } from "./dom.js";
import { berserkAdvice, halfTurns } from "./turns.js";

/** @import { Board } from "./board.js" */

export class Puzzles {
  #lane = new Lane({ writesStatus: true });
  #board;
  #set;
  /** @type {string[]} */
  #moves = [];

  /**
   * @param {Board} board
   * @param {PuzzleSet} set
   */
  constructor(board, set) {
    this.#board = board;
    this.#set = set;
    byId("puzzle-back").onclick = () => this.#start(this.#set.index - 1);
    byId("puzzle-again").onclick = () => this.#start(this.#set.index);
    byId("puzzle-forward").onclick = () => this.#start(this.#set.index + 1);
    byId("puzzle-answer").onclick = () => this.#lane.run((signal) => this.#answer(signal));
    this.#start(set.index);
  }

  leave() {
    this.#lane.cancel();
  }

  /** The position on the board, with the moves that led to it. */
  here(moves = this.#moves) {
    const { position, side_to_move, plies } = this.#set.puzzles[this.#set.index];
    return {
      variant: this.#board.variant.id,
      start: { position, side: side_to_move },
      moves,
      plies: plies - moves.length,
    };
  }

  /** @param {number} index */
  #start(index) {
    this.#set.index = index;
    this.#moves = [];
    const { side_to_move, plies } = this.#set.puzzles[index];
    const colour = side_to_move === "defenders" ? "pale" : "dark";
    byId("puzzle-title").textContent = `Puzzle ${index + 1} of ${this.#set.puzzles.length}`;
    const length = this.#board.variant.has_berserk_moves
      ? `${counted(plies, "move")}, counting both sides’`
      : counted(Math.ceil(plies / 2), "move");
    byId("puzzle-task").textContent = `The ${side_to_move} (${colour}) play, and win in ${length}.`;
    enable("puzzle-back", index > 0);
    enable("puzzle-forward", index + 1 < this.#set.puzzles.length);
    this.#board.lock();
    this.#lane.run((signal) => this.#show("Find the winning move.", signal));
  }

  /**
   * @param {string} status
   * @param {AbortSignal} signal
   */
  async #show(status, signal) {
    const view = await ask("view", this.here(), signal);
    this.#board.show(view, (move) => this.#lane.run((signal) => this.#try(move, signal)));
    enable("puzzle-answer", !view.ending);
    say(view.ending ? `Solved! ${view.ending.text}` : `${status} ${berserkAdvice(view) ?? ""}`.trim());
  }

  /**
   * @param {string} move
   * @param {AbortSignal} signal
   */
  async #try(move, signal) {
    const moves = [...this.#moves, move];
    this.#board.show(await ask("view", this.here(moves), signal));
    say(`Checking ${move}…`);
    const isWrong = moves.length === 1 && !this.#set.puzzles[this.#set.index].winning_moves.includes(move);
    const { line, is_settled } = isWrong
      ? { line: null, is_settled: true }
      : await ask("puzzle", this.here(moves), signal);
    if (!line) {
      const why = is_settled ? "does not win that soon" : "could not be proved to win in the time";
      return this.#show(`${move} ${why}. Try another.`, signal);
    }
    const [own, reply = []] = halfTurns([move, ...line]);
    this.#moves = own.length > 1 ? moves : [...moves, ...reply];
    return this.#show(own.length > 1 ? "Right. Go on." : `Right. The reply is ${reply.join(", ")}. Go on.`, signal);
  }

  /** @param {AbortSignal} signal */
  async #answer(signal) {
    const answers = this.#set.puzzles[this.#set.index].winning_moves;
    const moves = this.#moves.length ? ((await ask("puzzle", this.here(), signal)).line?.slice(0, 1) ?? []) : answers;
    await this.#show(moves.length ? `Play ${moves.join(" or ")}.` : "No win was proved in the time.", signal);
    if (moves.length) this.#board.hint(moves[0]);
  }
}
