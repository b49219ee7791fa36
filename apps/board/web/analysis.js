// The engine's opinion of a position: a proof, the best moves, and the opening explorer.

import { byId, choice, counted, make, percent, refill, reveal } from "./dom.js";

/**
 * @param {OpeningMove} row
 * @param {(move: string) => void} onPlay
 */
function openingRow({ move, games, defender_score, ci_low, ci_high, value, proved_winner }, onPlay) {
  const interval = ci_low === null || ci_high === null ? "" : ` ${Math.round(100 * ci_low)}–${percent(ci_high)}`;
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, make("button", { onclick: () => onPlay(move) }, move)),
    make("td", {}, games ? String(games) : ""),
    make("td", {}, defender_score === null ? "" : percent(defender_score), make("small", {}, interval)),
    make("td", {}, proved_winner ? `${proved_winner} win` : value === null ? "" : percent(value)),
  );
}

/**
 * @param {Analysis | string} analysis Or why there is none.
 * @param {(move: string) => void} onPlay
 */
export function showAnalysis(analysis, onPlay) {
  const {
    depth,
    lines = [],
    openings,
    proof,
  } = typeof analysis === "string" ? /** @type {Partial<Analysis>} */ ({}) : analysis;
  byId("depth").textContent = typeof analysis === "string" ? analysis : `depth ${depth}, defenders’ score`;
  const lineItems = lines.map(({ moves, defender_score }) =>
    choice(
      () => onPlay(moves[0]),
      make("b", {}, `${percent(defender_score)} ${moves[0]} `),
      make("small", {}, moves.slice(1).join(" ")),
    ),
  );
  refill("lines", lineItems);
  refill("book", openings?.moves.map((row) => openingRow(row, onPlay)) ?? []);
  if (!openings) byId("book-source").textContent = "";
  else {
    reveal("book-part", openings.moves.length > 0);
    byId("book-source").textContent = openings.source
      ? `From ${openings.source}, with 95% intervals. A move stands for its mirror images.`
      : "Open a file of games to see what people play.";
  }
  byId("proof").hidden = !proof;
  if (proof) {
    const plies = counted(proof.plies, "ply", "plies");
    byId("proof").textContent = `The ${proof.winner} have a forced win within ${plies}: ${proof.line.join(" ")}`;
  }
}
