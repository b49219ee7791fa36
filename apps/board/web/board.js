// The board: drawing a position, and taking a move by pointer or keyboard.

import { byId, make } from "./dom.js";
import { allowDragging } from "./drag.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/**
 * @param {number} file From 0.
 * @param {number} rank From 0.
 */
export function squareName(file, rank) {
  return `${String.fromCharCode(97 + file)}${rank + 1}`;
}

export class Board {
  /** @type {Map<string, HTMLButtonElement>} */
  #squares = new Map();
  /** @type {Partial<View>} */
  #view = {};
  #picked = "";
  /** @type {string[]} */
  #hinted = [];
  /** @type {(square: string) => void} */
  #onTap = () => {};
  /** @type {(from: string, to: string) => void} */
  #onDrop = () => {};
  #isEdited = false;

  /** @param {Variant} variant */
  constructor(variant) {
    this.variant = variant;
    const lines = [...Array(variant.size).keys()];
    const rows = lines.map((row) =>
      make("div", { role: "row" }, ...lines.map((file) => this.#makeSquare(file, variant.size - 1 - row))),
    );
    const grid = byId("board");
    grid.style.setProperty("--size", String(variant.size));
    grid.replaceChildren(...rows);
    grid.onkeydown = (event) => this.#onKey(event);
    allowDragging(
      grid,
      (from) => this.#isEdited || this.#picked === from || this.#pickOrMove(from),
      (from, to) => this.#onDrop(from, to),
    );
    [...this.#squares.values()][(this.#squares.size - 1) / 2].tabIndex = 0;
  }

  /**
   * Shows a position. With `onMove`, the side to move can be played.
   * @param {Partial<View>} view
   * @param {(move: string) => void} [onMove]
   */
  show(view, onMove) {
    const isNew = view.position !== this.#view.position;
    this.#view = onMove ? view : { ...view, legal: [] };
    this.#onTap = (square) => this.#pickOrMove(square, onMove);
    this.#onDrop = (from, to) => from !== to && this.#isLegal(from, to) && this.#pickOrMove(to, onMove);
    this.#isEdited = false;
    this.#picked = (onMove && view.berserker) || "";
    this.#hinted = [];
    this.#draw();
    if (isNew && view.last) this.#slide(view.last.from, view.last.to);
    const open = view.open_goals?.length ?? 0;
    const { king, goal } = this.variant;
    byId("open").textContent = view.ending
      ? "The game is over"
      : `The ${king} has ${open || "no"} open ${goal}${open === 1 ? "" : "s"}`;
    byId("open").classList.toggle("alarm", open > 0);
  }

  /**
   * Shows pieces, and reports every tap and drag.
   * @param {Record<string, Piece>} pieces
   * @param {(square: string) => void} onTap
   * @param {(from: string, to: string) => void} onDrop
   */
  edit(pieces, onTap, onDrop) {
    this.show({ pieces });
    this.#onTap = onTap;
    this.#onDrop = onDrop;
    this.#isEdited = true;
    this.#draw();
  }

  /** Takes no move until the next position is shown. */
  lock() {
    this.show(this.#view);
  }

  /** @param {string} move */
  hint(move) {
    this.#hinted = move.split("-");
    this.#draw();
  }

  focus() {
    [...this.#squares.values()].find((square) => square.tabIndex === 0)?.focus({ preventScroll: true });
  }

  /**
   * @param {number} file
   * @param {number} rank
   */
  #makeSquare(file, rank) {
    const name = squareName(file, rank);
    const square = make("button", { className: "square", tabIndex: -1, onclick: () => this.#onTap(name) });
    Object.assign(square.dataset, { square: name, kind: this.variant.squares[name] ?? "" });
    square.onfocus = () => this.#squares.forEach((other) => (other.tabIndex = other === square ? 0 : -1));
    square.append(make("span", { className: "piece", hidden: true }));
    if (file === 0) square.append(make("small", { className: "rank" }, name.slice(1)));
    if (rank === 0) square.append(make("small", { className: "file" }, name[0]));
    this.#squares.set(name, square);
    return make("div", { role: "gridcell" }, square);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === "Escape") this.#pickOrMove("");
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    const squares = [...this.#squares.values()];
    const { size } = this.variant;
    const index = squares.findIndex((square) => square === event.target);
    const [row, file] = [Math.floor(index / size) + step[0], (index % size) + step[1]];
    if (file >= 0 && file < size) squares[row * size + file]?.focus();
  }

  /**
   * @param {string} square
   * @param {(move: string) => void} [onMove]
   */
  #pickOrMove(square, onMove) {
    const legal = this.#view.legal ?? [];
    const from = this.#picked;
    if (this.#isLegal(from, square)) {
      this.lock();
      onMove?.(`${from}-${square}`);
    } else {
      const berserker = legal.length > 0 && this.#view.berserker;
      this.#picked = berserker || (square !== from && legal.some((move) => move.from === square) ? square : "");
      this.#draw();
    }
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #isLegal(from, to) {
    return (this.#view.legal ?? []).some((move) => move.from === from && move.to === to);
  }

  #draw() {
    const { pieces = {}, legal = [], last, open_goals = [] } = this.#view;
    for (const [name, square] of this.#squares) {
      const move = legal.find(({ from, to }) => from === this.#picked && to === name);
      /** @type {[string, unknown, string][]} */
      const marks = [
        ["picked", name === this.#picked, "picked up"],
        ["berserk", name === this.#view.berserker, "berserk"],
        ["target", move, name === this.#picked ? "stop here" : "move here"],
        ["deadly", move?.is_lost, "it would be lost at once"],
        ["hinted", this.#hinted.includes(name), "hint"],
        ["last", name === last?.from || name === last?.to, "last move"],
        ["taken", last?.captured[name], "just captured"],
        ["open", open_goals.includes(name), "open"],
      ];
      marks.forEach(([mark, isOn]) => square.classList.toggle(mark, Boolean(isOn)));
      const piece = pieces[name];
      square.classList.toggle("movable", this.#isEdited ? Boolean(piece) : legal.some(({ from }) => from === name));
      const words = [name, this.variant.squares[name], piece === "king" ? this.variant.king : (piece ?? "empty")];
      square.ariaLabel = [...words, ...marks.map(([, isOn, text]) => isOn && text)].filter(Boolean).join(", ");
      square.title = move?.is_lost ? "A piece that stops here is lost at once" : "";
      Object.assign(square.children[0], { hidden: !piece, className: `piece ${piece ?? ""}` });
    }
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #slide(from, to) {
    const [start, end] = [this.#squares.get(from), this.#squares.get(to)];
    if (!start || !end || matchMedia("(prefers-reduced-motion)").matches) return;
    const offset = `${start.offsetLeft - end.offsetLeft}px ${start.offsetTop - end.offsetTop}px`;
    end.children[0].animate({ translate: [offset, "0 0"] }, { duration: 180, easing: "ease-out" });
  }
}
