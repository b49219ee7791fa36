// Starts the page, and moves between its modes and variants.

import { fetchJson, Lane } from "./api.js";
import { Board } from "./board.js";
import { byId, make } from "./dom.js";
import { Explore } from "./explore.js";
import { ownGame, Play } from "./play.js";
import { listRun } from "./run.js";
import { Setup } from "./setup.js";
import { keep, kept } from "./storage.js";

/** @type {Mode[]} */
const MODES = ["play", "explore", "setup"];

/** @param {Offer} offer */
function start(offer) {
  const picker = byId("variant", HTMLSelectElement);
  const opening = new Lane();
  /** @type {Play | Explore | Setup | undefined} */
  let current;
  /** @type {Mode} */
  let mode = "play";
  /** @type {Board} */
  let board;

  /** @param {string | undefined} id */
  function choose(id) {
    const variant = offer.variants.find((known) => known.id === id);
    if (!variant) return choose(offer.first_variant);
    if (variant === board?.variant) return;
    board = new Board(variant);
    picker.value = variant.id;
    keep((all) => (all.variant = id));
    const sections = variant.how_to_play.flatMap(([heading, sentences]) => [
      make("h3", {}, heading),
      make("p", {}, sentences.join(" ")),
    ]);
    byId("how-to-play").replaceChildren(...sections);
  }

  /**
   * @param {Mode} next
   * @param {Game} [game] In place of the player's own.
   */
  function enter(next, game, title = game ? "Your set-up" : "Your game") {
    current?.leave();
    opening.cancel();
    document.body.dataset.mode = mode = next;
    MODES.forEach((tab) => (byId(`tab-${tab}`).ariaCurrent = String(tab === next)));
    const shown = game ?? ownGame(board.variant.id).game;
    if (next === "play") current = new Play(board, offer.levels, game);
    else if (next === "explore") current = new Explore(board, shown, title);
    else current = new Setup(board, shown, enter);
  }

  picker.append(...offer.variants.map(({ id, name }) => new Option(name, id)));
  picker.onchange = () => {
    choose(picker.value);
    enter(mode);
  };
  for (const tab of MODES) {
    byId(`tab-${tab}`).onclick = () =>
      enter(tab, tab === "setup" && current instanceof Explore ? current.here() : undefined);
  }
  byId("my-game").onclick = () => enter("explore");
  choose(offer.is_chosen ? offer.first_variant : kept().variant);
  enter(offer.run ? "explore" : "play");
  if (offer.run) {
    listRun(offer.run, opening, (game, title) => {
      choose(game.variant);
      enter("explore", game, title);
      byId("table").scrollIntoView({ block: "nearest" });
    });
  }
}

new Lane().run(async (signal) => start(await fetchJson("start", { signal })));
