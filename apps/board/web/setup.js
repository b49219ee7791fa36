// Setting up a position, and copying it out.

import { ask, Lane, Refusal } from "./api.js";
import { squareName } from "./board.js";
import { byId, download, enable, say } from "./dom.js";

/** @import { Board } from "./board.js" */

const LETTERS = { attacker: "t", defender: "T", king: "K" };

/**
 * An OpenTafl position record.
 * @param {Record<string, Piece>} pieces
 * @param {number} size
 */
function toRecord(pieces, size) {
  const lines = [...Array(size).keys()];
  const ranks = lines.map((rank) => lines.map((file) => LETTERS[pieces[squareName(file, rank)]] ?? ".").join(""));
  return `/${ranks.join("/")}/`.replace(/\.+/g, (run) => String(run.length));
}

/** @param {HTMLTextAreaElement} field */
async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    say("Copied.");
  } catch {
    say("It is selected, ready to copy.");
  }
}

export class Setup {
  #lane = new Lane();
  #record = byId("setup-record", HTMLTextAreaElement);
  #rules = byId("setup-rules", HTMLTextAreaElement);
  #side = byId("setup-side", HTMLSelectElement);
  #board;

  /**
   * @param {Board} board
   * @param {Game} game Its last position is the first to be shown.
   * @param {(mode: Mode, game: Game) => void} onUse
   */
  constructor(board, game, onUse) {
    this.#board = board;
    byId("king-title").textContent = board.variant.king;
    this.#record.onchange = () => this.#load(this.#game());
    this.#side.onchange = () => this.#lane.run((signal) => this.#check(signal));
    byId("setup-clear").onclick = () => this.#change({});
    byId("setup-reset").onclick = () => this.#load({ ...game, start: null, moves: [] });
    byId("copy-record").onclick = () => copy(this.#record);
    byId("copy-rules").onclick = () => copy(this.#rules);
    byId("save-rules").onclick = () => download(`${board.variant.name}-set-up.toml`, this.#rules.value);
    byId("setup-play").onclick = () => onUse("play", this.#game());
    byId("setup-explore").onclick = () => onUse("explore", this.#game());
    board.lock();
    this.#load(game);
  }

  leave() {
    this.#lane.cancel();
  }

  /** @returns {Game} */
  #game() {
    return {
      variant: this.#board.variant.id,
      start: { position: this.#record.value, side: /** @type {Side} */ (this.#side.value) },
      moves: [],
    };
  }

  /** @param {Game} game */
  #load(game) {
    this.#setRules("");
    this.#lane.run(async (signal) => {
      const view = await ask("view", game, signal);
      this.#side.value = view.side_to_move;
      this.#change(view.pieces);
    });
  }

  /** @param {Record<string, Piece>} pieces */
  #change(pieces) {
    this.#record.value = toRecord(pieces, this.#board.variant.size);
    this.#board.edit(pieces, (square) => {
      const brush = /** @type {Piece} */ (byId("brushes").querySelector(":checked")?.getAttribute("value"));
      const rest = Object.entries(pieces).filter(
        ([name, piece]) => name !== square && !(piece === "king" && brush === "king"),
      );
      this.#change(Object.fromEntries(pieces[square] === brush ? rest : [...rest, [square, brush]]));
    });
    this.#lane.run((signal) => this.#check(signal));
  }

  /** @param {string} text Empty while the position is not known to be playable. */
  #setRules(text) {
    this.#rules.value = text;
    ["copy-rules", "save-rules", "setup-play", "setup-explore"].forEach((id) => enable(id, text !== ""));
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    this.#setRules("");
    try {
      this.#setRules(await ask("rules", this.#game(), signal));
      say("This position can be played.");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`Not yet playable: ${error.message}.`);
    }
  }
}
