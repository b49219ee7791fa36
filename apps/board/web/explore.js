// Stepping through a game, and side lines of it.

import { showAnalysis } from "./analysis.js";
import { ask, Lane } from "./api.js";
import { bare, byId, choice, download, enable, refill, reveal, say } from "./dom.js";
import { drawGraph } from "./graph.js";
import { markMoves, showVerdict } from "./review.js";
import { berserkAdvice, halfTurns, spoken } from "./turns.js";

/** @import { Board } from "./board.js" */

export class Explore {
  #steps = new Lane({ writesStatus: true });
  #reviews = new Lane();
  #saves = new Lane();
  #board;
  #explored;
  #onPuzzle;
  /** @type {Line} */
  #main;
  /** @type {Line} The main one, or a side line. */
  #line;
  #ply = 0;

  /**
   * @param {Board} board
   * @param {Explored} explored
   * @param {(puzzle: Puzzle) => void} onPuzzle
   */
  constructor(board, explored, onPuzzle) {
    this.#board = board;
    this.#explored = explored;
    this.#onPuzzle = onPuzzle;
    this.#main = explored.left?.main ?? { moves: explored.game.moves, reviews: [] };
    this.#line = explored.left?.line ?? this.#main;
    const slider = byId("ply", HTMLInputElement);
    slider.oninput = () => this.#goTo(slider.valueAsNumber);
    byId("to-start").onclick = () => this.#goTo(0);
    byId("back").onclick = () => this.#goTo(this.#ply - 1);
    byId("forward").onclick = () => this.#goTo(this.#ply + 1);
    byId("to-end").onclick = () => this.#goTo(Infinity);
    byId("leave-line").onclick = () => this.#load(this.#main, this.#fork(this.#main));
    byId("save-otg").onclick = () => this.#saves.run((signal) => this.#save(signal));
    this.#load(this.#line, explored.left?.ply ?? Infinity);
  }

  leave() {
    [this.#steps, this.#reviews, this.#saves].forEach((lane) => lane.cancel());
    this.#explored.left = { main: this.#main, line: this.#line, ply: this.#ply };
  }

  /** The position on the board, with the moves that led to it. */
  here() {
    return this.#gameTo(this.#ply);
  }

  /**
   * @param {number} ply
   * @returns {Game}
   */
  #gameTo(ply) {
    const { moves } = this.#line;
    const goes_on = ply < moves.length || (this.#line === this.#main && Boolean(this.#explored.result));
    return { ...this.#explored.game, moves: moves.slice(0, ply), goes_on };
  }

  /**
   * How many plies the line on show shares with another.
   * @param {{ moves: string[] }} other
   */
  #fork({ moves }) {
    const ply = this.#line.moves.findIndex((move, index) => move !== moves[index]);
    return ply < 0 ? this.#line.moves.length : ply;
  }

  /**
   * @param {Line} line
   * @param {number} ply
   */
  #load(line, ply) {
    this.#line = line;
    const { moves, reviews } = line;
    const { title } = this.#explored;
    const fork = this.#fork(this.#main);
    byId("game-title").textContent = line === this.#main ? title : `A side line, off ${title}`;
    reveal("leave-line", line !== this.#main);
    byId("ply", HTMLInputElement).max = String(moves.length);
    const labels = halfTurns(moves).flatMap(([first, ...run], half) => [
      half % 2 ? first : `${half / 2 + 1}. ${first}`,
      ...run.map(spoken),
    ]);
    const items = labels.map((label, index) => {
      const item = choice(() => this.#goTo(index + 1), label);
      item.classList.toggle("aside", index >= fork);
      return item;
    });
    refill("moves", items);
    this.#goTo(ply);
    this.#reviews.run(async (signal) => {
      while (reviews.length < moves.length) {
        const done = reviews.length;
        const more = await ask("review", { ...this.#gameTo(moves.length), plies: done }, signal);
        // Nobody chose the opening plies that a program was given.
        const given = line === this.#main ? (this.#explored.opening_plies ?? 0) : 0;
        reviews.push(
          ...more.map((review, index) =>
            done + index < given ? { ...review, judgement: null, comment: "The player was given this move." } : review,
          ),
        );
        this.#drawReviews();
        if (this.#ply > done && this.#ply <= reviews.length) this.#drawVerdict();
      }
    });
  }

  /**
   * Moves that are not the line's own start a side line. The game is left as it is.
   * @param {number} ply
   * @param {string[]} more
   */
  #branch(ply, more) {
    const moves = [...this.#line.moves.slice(0, ply), ...more];
    const isPartOf = (/** @type {Line} */ line) => moves.every((move, index) => move === line.moves[index]);
    if (isPartOf(this.#line)) this.#goTo(ply + 1);
    else if (isPartOf(this.#main)) this.#load(this.#main, ply + 1);
    else this.#load({ moves, reviews: this.#line.reviews.slice(0, ply) }, ply + 1);
  }

  /** @param {string} written */
  #play = (written) => this.#branch(this.#ply, [bare(written)]);

  #drawReviews() {
    const { moves, reviews } = this.#line;
    drawGraph(reviews, moves.length, this.#ply, (ply) => this.#goTo(ply));
    markMoves(reviews);
    byId("reviewing").textContent =
      reviews.length < moves.length ? `Reviewed ${reviews.length} of ${moves.length}…` : "";
  }

  #drawVerdict() {
    const index = this.#ply - 1;
    const { moves, reviews } = this.#line;
    showVerdict(moves[index], reviews[index], (line) => this.#branch(index, line), this.#onPuzzle);
  }

  /** @param {number} ply */
  #goTo(ply) {
    const { length } = this.#line.moves;
    this.#ply = Math.max(0, Math.min(ply, length));
    byId("ply", HTMLInputElement).valueAsNumber = this.#ply;
    const list = byId("moves");
    list.querySelectorAll("button").forEach((button, index) => {
      button.ariaCurrent = String(index + 1 === this.#ply);
      if (index + 1 === this.#ply) list.scrollTop = button.offsetTop - list.clientHeight / 3;
    });
    enable("save-otg", length > 0);
    this.#drawReviews();
    this.#drawVerdict();
    this.#board.lock();
    showAnalysis("thinking…", this.#play);
    this.#steps.run(async (signal) => {
      const view = await ask("view", this.here(), signal);
      this.#board.show(view, this.#play);
      const place = view.last ? `Ply ${this.#ply} of ${length}: ${spoken(view.last.text)}.` : "The start.";
      const result = this.#line === this.#main && this.#ply === length ? this.#explored.result : null;
      const ending = this.#ply === length ? view.ending?.text : null;
      say(`${place} ${result ?? ending ?? berserkAdvice(view) ?? `The ${view.side_to_move} are to move.`}`);
      if (view.ending) reveal("book-part", false);
      showAnalysis(view.ending ? "none: the game is over" : await ask("analysis", this.here(), signal), this.#play);
    });
  }

  /** @param {AbortSignal} signal */
  async #save(signal) {
    const { text, warnings } = await ask("otg", this.#gameTo(this.#line.moves.length), signal);
    download(`${this.#board.variant.name}.otg`, text);
    say(warnings.length > 0 ? `Saved. Note that ${warnings.join("; ")}.` : "Saved.");
  }
}
