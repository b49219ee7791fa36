// What the device keeps: the games in progress and the player's record.

/** The number is the format's version. */
const KEY = "tafl-1";

/**
 * Stands in where the browser keeps nothing.
 * @type {Kept}
 */
let fallback = { games: {}, records: {} };

/** @returns {Kept} */
export function kept() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "");
    return { ...stored, games: { ...stored.games }, records: { ...stored.records } };
  } catch {
    return fallback;
  }
}

/**
 * Reads afresh before each change, so that two tabs do not undo each other's.
 * @param {(kept: Kept) => void} change
 */
export function keep(change) {
  fallback = kept();
  change(fallback);
  try {
    localStorage.setItem(KEY, JSON.stringify(fallback));
  } catch {
    // Play goes on, and is lost on a reload.
  }
}
