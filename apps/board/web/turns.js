// Whose moves are whose. A side moves once in its turn, unless a piece goes berserk.

/**
 * Moves without their captures, with a berserker's run as one group. No other piece starts where the last move ended.
 * @param {string[]} moves
 */
export function halfTurns(moves) {
  /** @type {string[][]} */
  const groups = [];
  moves.forEach((move, index) => {
    if (move.split("-")[0] === moves[index - 1]?.split("-")[1]) groups.at(-1)?.push(move);
    else groups.push([move]);
  });
  return groups;
}

/**
 * What the side to move must do, if one of its pieces is berserk.
 * @param {View} view
 */
export function berserkAdvice({ berserker, legal }) {
  const mayStop = legal.some(({ to }) => to === berserker);
  return (
    berserker &&
    `Berserk! The piece on ${berserker} moves again: tap a dot${mayStop ? ", or tap the piece to stop" : ""}.`
  );
}

/**
 * A move in words, if it is a berserker's stop.
 * @param {string} move
 */
export function spoken(move) {
  const [from, to] = move.split("-");
  return from === to ? `stop on ${to}` : move;
}
