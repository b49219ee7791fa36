// What the device keeps: the games in progress, the set-ups and the player's record.

/** The number is the format's version. */
const KEY = "tafl-1";

/**
 * Stands in where the browser keeps nothing.
 * @type {Kept}
 */
let fallback = { games: {}, records: {}, setups: {} };
let isRefused = false;

/** @returns {Kept} */
export function kept() {
  if (isRefused) return fallback;
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "");
    return { ...stored, games: { ...stored.games }, records: { ...stored.records }, setups: { ...stored.setups } };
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
    isRefused = true;
  }
}

/**
 * Where this tab was before a reload.
 * @returns {Partial<Place>}
 */
export function lastPlace() {
  try {
    return { ...JSON.parse(sessionStorage.getItem(KEY) ?? "") };
  } catch {
    return {};
  }
}

/** @param {Place} place */
export function keepPlace(place) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(place));
  } catch {
    // A reload starts afresh.
  }
}
