// A game against the computer.

import { ask, Lane, Refusal } from "./api.js";
import { byId, enable, make, say } from "./dom.js";
import { KeptGame, SIDES, tally } from "./own-game.js";
import { keep, kept } from "./storage.js";
import { berserkAdvice, halfTurns, spoken } from "./turns.js";

/** @import { Board } from "./board.js" */

/** So that the player sees their own move land first. */
const LEAST_REPLY_MS = 250;

/** A tab that only follows another leaves the computer's reply to that one, for this long. */
const FOLLOWER_WAIT_MS = 4000;

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Play {
  #turns = new Lane({ writesStatus: true });
  #hints = new Lane({ writesStatus: true });
  #board;
  #levels;
  #kept;
  /** How many plies Undo takes back. */
  #undoable = 0;
  /** Said before the next status. */
  #notice = "";

  /**
   * @param {Board} board
   * @param {Level[]} levels
   * @param {Game["start"]} [start] A position to start a new game from.
   */
  constructor(board, levels, start) {
    this.#board = board;
    this.#levels = levels;
    this.#kept = new KeptGame(board.variant.id);
    byId("side").onclick = () => this.#restart(SIDES[1 - SIDES.indexOf(this.#own.side)]);
    byId("new-game").onclick = () => this.#restart(this.#own.side);
    byId("start").onclick = () => {
      this.#restart(this.#own.side);
      board.focus();
    };
    byId("level").onclick = () => {
      keep((all) => (all.level = (this.#level() + 1) % levels.length));
      this.#advance();
    };
    byId("undo").onclick = () => this.#undo();
    byId("hint").onclick = () => this.#hints.run((signal) => this.#hint(signal));
    window.onstorage = () => (this.#kept.catchUp() ? this.#advance(FOLLOWER_WAIT_MS) : this.#drawPanel());
    if (start) this.#restart(this.#own.side, start);
    else this.#advance();
  }

  get #own() {
    return this.#kept.own;
  }

  leave() {
    this.#turns.cancel();
    this.#hints.cancel();
    window.onstorage = null;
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
    this.#kept.restart(side, start);
    this.#notice = this.#own.earlier?.length ? "Undo brings back your last game. " : "";
    this.#advance();
  }

  /** @param {boolean} isDone Whether a change was made. If not, another tab had moved on. */
  #follow(isDone) {
    if (!isDone) this.#notice = "This game has moved on in another tab. ";
    this.#advance(isDone ? 0 : FOLLOWER_WAIT_MS);
  }

  #undo() {
    const hasMoved = this.#own.game.moves.length >= this.#undoable;
    this.#notice = hasMoved ? "" : "Here is your last game. ";
    this.#follow(hasMoved ? this.#kept.takeBack(this.#undoable) : this.#kept.bringBack());
  }

  /** Catches the page up with the game, and has the computer reply if it is its turn. */
  #advance(wait = 0) {
    this.#hints.cancel();
    this.#board.lock();
    ["undo", "hint"].forEach((id) => enable(id, false));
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
      await pause(wait);
      const [move] = await Promise.all([ask("move", { ...game, level: this.#level() }, signal), pause(LEAST_REPLY_MS)]);
      signal.throwIfAborted();
      this.#follow(this.#kept.play(move));
    });
  }

  /** @param {View} view */
  #show(view) {
    const { game, side, isStarted, earlier } = this.#own;
    const isOurs = view.side_to_move === side;
    const mayMove = isStarted && isOurs && !view.ending;
    /** @param {string} move */
    const play = (move) => {
      this.#notice = "";
      this.#follow(this.#kept.play(move));
    };
    this.#board.show(view, mayMove ? play : undefined);
    const computerMovedLast = isOurs !== Boolean(view.berserker);
    const halves = computerMovedLast ? 2 : 1;
    const played = halfTurns(game.moves);
    this.#undoable = played.length < halves ? Infinity : played.slice(-halves).flat().length;
    enable("undo", game.moves.length >= this.#undoable || Boolean(earlier?.length));
    enable("hint", mayMove);
    byId("curtain").hidden = isStarted && !view.ending;
    // At the end, the card keeps clear of the move that decided the game.
    const isLow = Number(view.last?.to.slice(1)) <= this.#board.variant.size / 2;
    byId("curtain").style.alignItems = view.last ? (isLow ? "start" : "end") : "center";
    byId("start").textContent = isStarted ? "Play again" : "Play";
    const run = [...(played.at(-1) ?? []).slice(0, -1), view.last?.text ?? ""].map(spoken).join(", ");
    const last = this.#notice + (view.last ? `${computerMovedLast ? "The computer" : "You"} played ${run}. ` : "");
    if (view.ending) {
      const result = view.ending.winner === side ? "won" : view.ending.winner === "draw" ? "drawn" : "lost";
      this.#kept.count(result);
      this.#drawPanel();
      byId("curtain-text").textContent = { won: "You win!", lost: "You lose.", drawn: "Nobody wins." }[result];
      say(last + view.ending.text);
    } else {
      const { king, goal } = this.#board.variant;
      byId("curtain-text").textContent =
        side === "defenders"
          ? `You have the pale pieces and the gold ${king}. Bring the ${king} to ${goal === "corner" ? "a corner" : "the edge"}.`
          : `You have the dark pieces. Catch the gold ${king}.`;
      const colour = side === "defenders" ? "pale" : "dark";
      const how = game.moves.length < 2 ? ` Drag a ${colour} piece, or tap it and then a dot.` : "";
      say(isStarted ? last + (isOurs ? (berserkAdvice(view) ?? `Your move.${how}`) : "The computer is thinking…") : "");
    }
  }

  #drawPanel() {
    const { name, sight } = this.#levels[this.#level()];
    const { side: own } = this.#own;
    byId("side").replaceChildren(
      make("span", { className: `piece ${own.slice(0, -1)}` }),
      `You: ${own}`,
      make("small", {}, "tap to swap sides"),
    );
    byId("level").replaceChildren(name, make("small", {}, sight));
    const rows = SIDES.map((side) => {
      const { won, lost, drawn } = tally(kept(), this.#board.variant.id, side);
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
