// Stepping through a game, with the engine's opinion of it.

import { ask, Lane } from "./api.js";
import { byId, choice, download, enable, make, say } from "./dom.js";
import { drawGraph } from "./graph.js";

/** @import { Board } from "./board.js" */

export class Explore {
  #steps = new Lane();
  #graphs = new Lane();
  #saves = new Lane();
  #board;
  #game;
  #ply = 0;
  /** @type {(number | null)[]} */
  #scores = [];

  /**
   * @param {Board} board
   * @param {Game} game
   * @param {string} title
   */
  constructor(board, game, title) {
    this.#board = board;
    this.#game = game;
    const slider = byId("ply", HTMLInputElement);
    slider.oninput = () => this.#goTo(slider.valueAsNumber);
    byId("to-start").onclick = () => this.#goTo(0);
    byId("back").onclick = () => this.#goTo(this.#ply - 1);
    byId("forward").onclick = () => this.#goTo(this.#ply + 1);
    byId("to-end").onclick = () => this.#goTo(Infinity);
    byId("save-otg").onclick = () => this.#saves.run((signal) => this.#save(signal));
    byId("game-title").textContent = title;
    this.#load(game.moves);
  }

  leave() {
    [this.#steps, this.#graphs, this.#saves].forEach((lane) => lane.cancel());
  }

  /** The position on the board, with the moves that led to it. */
  here() {
    return { ...this.#game, moves: this.#game.moves.slice(0, this.#ply) };
  }

  /** @param {string[]} moves */
  #load(moves) {
    this.#game = { ...this.#game, moves };
    this.#scores = Array(moves.length + 1).fill(null);
    byId("ply", HTMLInputElement).max = String(moves.length);
    byId("moves").replaceChildren(
      ...moves.map((move, index) =>
        choice(() => this.#goTo(index + 1), `${index % 2 ? "" : `${index / 2 + 1}. `}${move}`),
      ),
    );
    this.#goTo(moves.length);
    this.#graphs.run(async (signal) => {
      this.#scores = await ask("graph", this.#game, signal);
      this.#drawGraph();
    });
  }

  /**
   * A move that is not the game's own starts a side line, in a copy of the game.
   * @param {string} written
   */
  #play(written) {
    const move = written.split("x")[0];
    if (move === this.#game.moves[this.#ply]) return this.#goTo(this.#ply + 1);
    byId("game-title").textContent = "A line of your own";
    this.#load([...this.here().moves, move]);
  }

  #drawGraph() {
    drawGraph(this.#scores, this.#ply, (ply) => this.#goTo(ply));
  }

  /** @param {number} ply */
  #goTo(ply) {
    const { length } = this.#game.moves;
    this.#ply = Math.max(0, Math.min(ply, length));
    byId("ply", HTMLInputElement).valueAsNumber = this.#ply;
    const list = byId("moves");
    list.querySelectorAll("button").forEach((button, index) => {
      button.ariaCurrent = String(index + 1 === this.#ply);
      if (index + 1 === this.#ply) list.scrollTop = button.offsetTop - list.clientHeight / 3;
    });
    enable("save-otg", length > 0);
    this.#drawGraph();
    this.#board.lock();
    this.#showAnalysis(null);
    this.#steps.run(async (signal) => {
      const view = await ask("view", this.here(), signal);
      this.#board.show(view, (move) => this.#play(move));
      const place = view.last ? `Ply ${this.#ply} of ${length}: ${view.last.text}.` : "The start.";
      say(`${place} ${view.ending?.text ?? `The ${view.side_to_move} are to move.`}`);
      if (view.ending) byId("depth").textContent = "none: the game is over";
      else this.#showAnalysis(await ask("analysis", this.here(), signal));
    });
  }

  /** @param {Analysis | null} analysis */
  #showAnalysis(analysis) {
    const { lines = [], book = [], proof } = analysis ?? {};
    byId("depth").textContent = analysis ? `depth ${analysis.depth}, defenders’ score` : "thinking…";
    const lineItems = lines.map(({ moves, defender_score }) =>
      choice(
        () => this.#play(moves[0]),
        make("b", {}, `${Math.round(100 * defender_score)}% ${moves[0]} `),
        make("small", {}, moves.slice(1).join(" ")),
      ),
    );
    byId("lines").replaceChildren(...lineItems);
    byId("book").replaceChildren(
      ...book.map(({ move, text }) =>
        choice(() => this.#play(move), make("b", {}, `${move} `), make("small", {}, text)),
      ),
    );
    byId("book-part").hidden = book.length === 0;
    byId("proof").hidden = !proof;
    if (proof) {
      byId("proof").textContent =
        `The ${proof.winner} have a forced win within ${proof.plies} ${proof.plies === 1 ? "ply" : "plies"}: ${proof.line.join(" ")}`;
    }
  }

  /** @param {AbortSignal} signal */
  async #save(signal) {
    const { text, warnings } = await ask("otg", this.#game, signal);
    download(`${this.#board.variant.name}.otg`, text);
    say(warnings.length > 0 ? `Saved. Note that ${warnings.join("; ")}.` : "Saved.");
  }
}
