// Setting up a position, and copying it out.

import { ask, Lane, Refusal } from "./api.js";
import { squareName } from "./board.js";
import { byId, download, enable, make, say } from "./dom.js";
import { keep, kept } from "./storage.js";

/** @import { Board } from "./board.js" */

/** @type {Record<Piece, string>} */
const LETTERS = {
  attacker: "t",
  defender: "T",
  king: "K",
  "attacker commander": "c",
  "attacker knight": "n",
  "attacker mercenary": "m",
  "attacker guard": "g",
  "defender commander": "C",
  "defender knight": "N",
  "defender mercenary": "M",
  "defender guard": "G",
};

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

/**
 * The pieces of a kept set-up that the engine refuses, such as one with a man in a corner.
 * @param {string} record
 * @param {number} size
 * @returns {Record<string, Piece>}
 */
function fromRecord(record, size) {
  const ranks = record.split("/").filter((rank) => rank.trim());
  const squares = ranks.slice(0, size).flatMap((text, rank) => {
    const letters = [...text.replace("!", "").replace(/\d+/g, (run) => ".".repeat(Math.min(Number(run), size)))].slice(
      0,
      size,
    );
    const piece = (/** @type {string} */ letter) => Object.entries(LETTERS).find((known) => known[1] === letter)?.[0];
    return letters.map((letter, file) => [squareName(file, rank), piece(letter)]);
  });
  return Object.fromEntries(squares.filter(([, piece]) => piece));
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
  #lane = new Lane({ writesStatus: true });
  #record = byId("setup-record", HTMLTextAreaElement);
  #rules = byId("setup-rules", HTMLTextAreaElement);
  #side = byId("setup-side", HTMLSelectElement);
  #board;

  /**
   * @param {Board} board
   * @param {Game} game Its last position is shown, unless a set-up has been edited.
   * @param {(mode: "play" | "explore", game: Game) => void} onUse
   */
  constructor(board, game, onUse) {
    this.#board = board;
    byId("king-title").textContent = board.variant.king;
    const brush = (/** @type {Piece} */ value) =>
      make("label", {}, make("input", { type: "radio", name: "brush", value }), value.replace("er ", "ing "));
    byId("special-brushes").replaceChildren(...board.variant.special_men.map(brush));
    byId("plain-brush", HTMLInputElement).checked ||= !byId("brushes").querySelector(":checked");
    this.#record.oninput = () => {
      say("");
      this.#load(this.#game(), true);
    };
    this.#side.onchange = () => {
      this.#load(this.#game(), true);
    };
    byId("setup-clear").onclick = () => this.#edit({});
    byId("setup-reset").onclick = () => this.#forget({ ...game, start: null, moves: [] });
    byId("setup-game").onclick = () => this.#forget(game);
    byId("copy-record").onclick = () => copy(this.#record);
    byId("copy-rules").onclick = () => copy(this.#rules);
    byId("save-rules").onclick = () => download(`${board.variant.name}-set-up.toml`, this.#rules.value);
    byId("setup-play").onclick = () => onUse("play", this.#game());
    byId("setup-explore").onclick = () => onUse("explore", this.#game());
    board.lock();
    const edited = kept().setups[board.variant.id];
    if (edited) {
      this.#record.value = edited.position;
      this.#side.value = edited.side === "defenders" ? "defenders" : "attackers";
    }
    this.#load(edited ? this.#game() : game);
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

  #keep() {
    keep((all) => (all.setups[this.#board.variant.id] = this.#game().start));
  }

  /** @param {Game} game Takes the place of the edited set-up. */
  #forget(game) {
    keep((all) => delete all.setups[this.#board.variant.id]);
    this.#load(game);
  }

  /**
   * A record that is no position leaves the board, and the set-up that is kept, as they were.
   * @param {Game} game
   */
  #load(game, isTyped = false) {
    this.#setRules("");
    this.#lane.run(async (signal) => {
      try {
        const view = await ask("view", game, signal);
        this.#side.value = view.side_to_move;
        if (isTyped) this.#keep();
        else this.#record.value = view.position.replace("!", "");
        this.#show(view.pieces);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (!isTyped) this.#offer(fromRecord(this.#record.value, this.#board.variant.size));
        say(`Not playable: ${error.message}.`);
      }
    });
  }

  /** @param {Record<string, Piece>} pieces */
  #edit(pieces) {
    this.#record.value = toRecord(pieces, this.#board.variant.size);
    this.#show(pieces);
    this.#keep();
  }

  /** @param {Record<string, Piece>} pieces */
  #show(pieces) {
    this.#offer(pieces);
    this.#lane.run((signal) => this.#check(signal));
  }

  /**
   * Puts pieces on the board, to be edited.
   * @param {Record<string, Piece>} pieces
   */
  #offer(pieces) {
    /** @param {string} square */
    const onTap = (square) => {
      const brush = /** @type {Piece} */ (byId("brushes").querySelector(":checked")?.getAttribute("value"));
      const rest = Object.entries(pieces).filter(
        ([name, piece]) => name !== square && !(piece === "king" && brush === "king"),
      );
      this.#edit(Object.fromEntries(pieces[square] === brush ? rest : [...rest, [square, brush]]));
    };
    this.#board.edit(pieces, onTap, (from, to) => {
      const { [from]: piece, ...rest } = pieces;
      if (!pieces[to]) this.#edit({ ...rest, [to]: piece });
    });
  }

  /** @param {string} text Empty while the position is not known to be playable. */
  #setRules(text) {
    this.#rules.value = text;
    ["copy-rules", "save-rules", "setup-play", "setup-explore"].forEach((id) => enable(id, text !== ""));
  }

  /** @param {AbortSignal} signal */
  async #check(signal) {
    this.#setRules("");
    say("");
    try {
      this.#setRules(await ask("rules", this.#game(), signal));
      say("This position can be played.");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`Not yet playable: ${error.message}.`);
    }
  }
}
