// The games on offer in Explore: a run's, a file's, or pasted moves.

import { fetchJson, Lane, Refusal } from "./api.js";
import { byId, choice, counted, enable, make, refill, reveal } from "./dom.js";

export class Library {
  #listing = new Lane();
  #opening = new Lane();
  #source = byId("run-source", HTMLSelectElement);
  #filters = { winner: byId("run-winner", HTMLSelectElement), reason: byId("run-reason", HTMLSelectElement) };
  /** @type {Map<string, Archive>} */
  #archives = new Map();
  #shown = -1;
  #pastes = 0;
  #maxBytes;
  #onGame;
  #onFile;

  /**
   * @param {number} maxBytes
   * @param {(explored: Explored) => void} onGame
   * @param {(opened: Opened) => void} onFile Called before any of its games is shown.
   */
  constructor(maxBytes, onGame, onFile) {
    this.#maxBytes = maxBytes;
    this.#onGame = onGame;
    this.#onFile = onFile;
    const file = byId("file", HTMLInputElement);
    const pasted = byId("pasted", HTMLTextAreaElement);
    byId("open-file").onclick = () => file.click();
    file.onchange = () => {
      for (const chosen of file.files ?? []) this.#upload(chosen.name, chosen);
      // So that the same file can be chosen again.
      file.value = "";
    };
    byId("paste").onclick = () => {
      this.#offerPasting(Boolean(byId("pasting").hidden));
      pasted.focus();
    };
    byId("open-pasted").onclick = () => this.#upload(`paste ${++this.#pastes}`, new Blob([pasted.value]));
    this.#source.onchange = () => this.#choose(true);
    this.#filters.winner.onchange = this.#filters.reason.onchange = () => this.#list(0);
  }

  /** The games that are listed, which the opening explorer counts. */
  get archive() {
    return this.#archives.get(this.#source.value);
  }

  /** Whoever moves on from a game that is being fetched calls this. */
  cancel() {
    this.#opening.cancel();
  }

  /** Another game than the listed ones is on the board. */
  unmark() {
    this.#mark(-1);
  }

  /**
   * @param {Archive} archive
   * @param {boolean} opensFirst
   */
  add(archive, opensFirst) {
    if (!this.#archives.has(archive.id)) this.#source.append(new Option(archive.name, archive.id));
    this.#archives.set(archive.id, archive);
    this.#source.value = archive.id;
    this.#choose(opensFirst);
  }

  /** @param {boolean} isOffered */
  #offerPasting(isOffered) {
    reveal("pasting", isOffered);
    byId("paste").ariaExpanded = String(isOffered);
  }

  /**
   * @param {string} name
   * @param {Blob} body
   */
  #upload(name, body) {
    const tell = (/** @type {string} */ text) => void (byId("opened").textContent = text);
    if (body.size > this.#maxBytes) {
      return tell(`The board opens up to ${this.#maxBytes >> 20} MB. Use tafl import, and tafl serve --run.`);
    }
    tell("");
    const query = new URLSearchParams({ name, variant: byId("variant", HTMLSelectElement).value });
    this.#opening.run(async (signal) => {
      try {
        /** @type {Opened} */
        const opened = await fetchJson(`open?${query}`, { method: "POST", body, signal });
        tell(opened.warnings.map((warning) => `Note: ${warning}.`).join(" "));
        this.#offerPasting(false);
        this.#onFile(opened);
        if (opened.archive) this.add(opened.archive, true);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        tell(`Not opened. ${error.message}`);
      }
    });
  }

  /** @param {boolean} opensFirst */
  #choose(opensFirst) {
    const { winners = [], reasons = [] } = this.archive ?? {};
    const { winner, reason } = this.#filters;
    winner.replaceChildren(new Option("any winner", ""), ...winners.map((name) => new Option(name)));
    reason.replaceChildren(new Option("any ending", ""), ...reasons.map((name) => new Option(name)));
    this.#shown = -1;
    this.#source.title = this.archive?.name ?? "";
    byId("run").hidden = false;
    this.#list(0, opensFirst);
  }

  /** @param {number} index */
  #mark(index) {
    this.#shown = index;
    for (const button of byId("run-games").querySelectorAll("button")) {
      button.ariaCurrent = String(button.value === String(index));
    }
  }

  /**
   * @param {Archive} archive
   * @param {ListedGame} game
   */
  #item({ id, variant }, { index, number, outcome, plies, players }) {
    const open = () =>
      this.#opening.run(async (signal) => {
        const { moves, result, opening_plies } = await fetchJson(`games/${id}/${index}`, { signal });
        const game = { variant, start: null, moves, archive: id, run_game: index };
        this.#onGame({ game, title: `Game ${number}${players ? `: ${players}` : ""}`, result, opening_plies });
        this.#mark(index);
      });
    const text = `Game ${number}: ${outcome}, ${counted(plies, "ply", "plies")}`;
    const item = choice(open, text, make("small", {}, players ?? ""));
    item.children[0].setAttribute("value", String(index));
    return item;
  }

  /** @param {number} page */
  #list(page, opensFirst = false) {
    const { archive } = this;
    if (!archive) return;
    const chosen = Object.entries(this.#filters).flatMap(([name, { value }]) => (value ? [[name, value]] : []));
    const query = new URLSearchParams([...chosen, ["page", String(page)]]);
    this.#listing.run(async (signal) => {
      /** @type {GameList} */
      const { games, first, total } = await fetchJson(`games/${archive.id}?${query}`, { signal });
      const range = games.length < total ? `${first + 1}–${first + games.length} of ` : "";
      byId("run-title").textContent = range + counted(total, "game");
      refill(
        "run-games",
        games.map((game) => this.#item(archive, game)),
      );
      byId("run-games").scrollTop = 0;
      this.#mark(this.#shown);
      enable("run-back", page > 0);
      enable("run-forward", first + games.length < total);
      byId("run-back").onclick = () => this.#list(page - 1);
      byId("run-forward").onclick = () => this.#list(page + 1);
      if (opensFirst) byId("run-games").querySelector("button")?.click();
    });
  }
}
