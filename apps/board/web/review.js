// What the engine makes of the moves that were played.

import { bare, byId, make, percent, refill } from "./dom.js";

/** @type {Record<Judgement, string>} */
const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/**
 * Marks the moves of the list that are blamed.
 * @param {MoveReview[]} reviews
 */
export function markMoves(reviews) {
  byId("moves")
    .querySelectorAll("button")
    .forEach((button, index) => {
      const judgement = reviews[index]?.judgement;
      if (!judgement || button.classList.contains(judgement)) return;
      button.classList.add(judgement);
      button.title = judgement;
      button.append(MARKS[judgement]);
    });
}

/**
 * Scores the move that led to the position on the board, beside the best.
 * @param {string} move
 * @param {MoveReview | undefined} review
 * @param {(line: string[]) => void} onBetter
 * @param {(puzzle: Puzzle) => void} onPuzzle
 */
export function showVerdict(move, review, onBetter, onPuzzle) {
  if (!review) return refill("verdict", []);
  const { mover, judgement, score, best_score, best_line, comment, missed_win, puzzle } = review;
  const chances = (/** @type {number} */ score) => percent(mover === "defenders" ? score : 1 - score);
  const isBest = bare(best_line[0]) === move;
  const played = make("b", { className: judgement ?? "" }, `${move}${judgement ? MARKS[judgement] : ""}`);
  const best = isBest
    ? ["It was the best."]
    : ["Best: ", make("b", {}, best_line[0]), missed_win ? ", a forced win." : ` ${chances(best_score)}.`];
  const isMissed = puzzle && !puzzle.winning_moves.includes(move);
  refill("verdict", [
    make("p", {}, "Played: ", played, ` ${chances(score)} for the ${mover}.`),
    make("p", {}, ...best),
    ...(comment ? [make("p", {}, make("small", {}, comment))] : []),
    ...(isBest ? [] : [make("button", { onclick: () => onBetter(best_line.map(bare)) }, "Show the best line")]),
    ...(isMissed ? [make("button", { onclick: () => onPuzzle(puzzle) }, "Try it as a puzzle")] : []),
  ]);
}
