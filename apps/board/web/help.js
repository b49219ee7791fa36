// What a newcomer needs: the key to the board, and the rules.

import { byId, make } from "./dom.js";

/**
 * @param {string} meaning
 * @param {{ piece?: Piece, kind?: string, mark?: string }} look
 */
function entry(meaning, { piece, kind = "", mark = "" }) {
  const square = make("span", { className: "square" });
  Object.assign(square.dataset, { kind, mark });
  if (piece) square.append(make("span", { className: `piece ${piece}` }));
  return make("li", {}, square, meaning);
}

/** @param {Variant} variant */
export function showHelp({ king, goal, squares, special_men, has_berserk_moves, how_to_play }) {
  const kinds = {
    throne: "the throne",
    corner: `a corner: the ${king}’s goal`,
    exit: `the edge: the ${king}’s goal`,
    marked: "a special square",
  };
  const onBoard = Object.entries(kinds).filter(([kind]) => Object.values(squares).includes(kind));
  byId("key").replaceChildren(
    entry("an attacker (dark)", { piece: "attacker" }),
    entry("a defender (pale)", { piece: "defender" }),
    entry(`the ${king} (gold)`, { piece: "king" }),
    ...special_men.map((piece) => entry(`${piece[0] === "a" ? "an" : "a"} ${piece.replace("er ", "ing ")}`, { piece })),
    ...(has_berserk_moves ? [entry("berserk: it moves again", { piece: "defender", mark: "berserk" })] : []),
    ...onBoard.map(([kind, meaning]) => entry(meaning, { kind })),
    entry("it can move here", { mark: "target" }),
    entry("it would be lost here", { mark: "deadly" }),
    entry("the last move", { mark: "last" }),
    entry("just captured", { mark: "taken" }),
    entry(`an open ${goal}: one move to win`, { mark: "open" }),
    entry("a hint", { mark: "hinted" }),
  );
  byId("how-to-play").replaceChildren(
    ...how_to_play.flatMap(([heading, sentences]) => [make("h3", {}, heading), make("p", {}, sentences.join(" "))]),
  );
}
