// The list of a run's games.

import { fetchJson, Lane } from "./api.js";
import { byId, choice, enable, make } from "./dom.js";

/**
 * @param {RunInfo} run
 * @param {Lane} opening Fetches the game that is picked; whoever moves on from it cancels this.
 * @param {(game: Game, title: string) => void} onOpen
 */
export function listRun(run, opening, onOpen) {
  const listing = new Lane();
  const filters = { winner: byId("run-winner", HTMLSelectElement), reason: byId("run-reason", HTMLSelectElement) };

  /** @param {RunGame} game */
  const item = (game) => {
    const title = `Game ${game.number}: ${game.winner}${game.reason ? ` (${game.reason})` : ""}, ${game.plies} plies`;
    const open = () =>
      opening.run(async (signal) => {
        const moves = await fetchJson(`run/${game.index}`, { signal });
        onOpen({ variant: run.variant, start: null, moves, run_game: game.index }, title);
      });
    return choice(open, title, make("small", {}, game.players));
  };

  /** @param {number} page */
  const show = (page) =>
    listing.run(async (signal) => {
      const chosen = Object.entries(filters)
        .map(([name, select]) => [name, select.value])
        .filter(([, value]) => value);
      /** @type {RunPage} */
      const { games, total, pages } = await fetchJson(
        `run?${new URLSearchParams([...chosen, ["page", String(page)]])}`,
        { signal },
      );
      byId("run-title").textContent = `${run.name}: ${total} ${total === 1 ? "game" : "games"}`;
      byId("run-games").replaceChildren(...games.map(item));
      enable("run-back", page > 0);
      enable("run-forward", page + 1 < pages);
      byId("run-back").onclick = () => show(page - 1);
      byId("run-forward").onclick = () => show(page + 1);
    });

  filters.winner.append(new Option("any winner", ""), ...run.winners.map((winner) => new Option(winner)));
  filters.reason.append(new Option("any ending", ""), ...run.reasons.map((reason) => new Option(reason)));
  filters.winner.onchange = filters.reason.onchange = () => show(0);
  byId("run").hidden = false;
  show(0);
}
