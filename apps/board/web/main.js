// Starts the page, and moves between its modes and variants.

import { fetchJson, Lane } from "./api.js";
import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Explore } from "./explore.js";
import { showHelp } from "./help.js";
import { Library } from "./library.js";
import { ownGame } from "./own-game.js";
import { Play } from "./play.js";
import { Puzzles } from "./puzzles.js";
import { Setup } from "./setup.js";
import { keep, keepPlace, kept, lastPlace } from "./storage.js";

const OWN = "Your game";

/** @param {Offer} offer */
function start(offer) {
  const picker = byId("variant", HTMLSelectElement);
  const library = new Library(offer.max_file_bytes, explore, openFile);
  /** @type {Play | Explore | Setup | Puzzles | undefined} */
  let current;
  /** @type {Explored | undefined} What Explore last showed. */
  let explored;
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
    showHelp(variant);
  }

  /**
   * @param {Mode} mode
   * @param {() => typeof current} open
   */
  function enter(mode, open) {
    current?.leave();
    library.cancel();
    document.body.dataset.mode = mode;
    const tab = mode === "puzzles" ? "explore" : mode;
    Object.keys(tabs).forEach((name) => (byId(`tab-${name}`).ariaCurrent = String(name === tab)));
    keepPlace({ first_variant: offer.first_variant, variant: board.variant.id, mode: tab });
    current = open();
  }

  /** @param {Game["start"]} [from] */
  function play(from) {
    enter("play", () => new Play(board, offer.levels, from));
  }

  /** @param {Explored} [next] In place of the player's own game. */
  function explore(next = { game: ownGame(board.variant.id).game, title: OWN }) {
    choose(next.game.variant);
    explored = next;
    if (next.game.run_game === undefined) library.unmark();
    next.game = { archive: library.archive?.id, ...next.game };
    enter("explore", () => new Explore(board, next, (puzzle) => solve({ puzzles: [puzzle], index: 0 })));
  }

  function exploreAgain() {
    const { variant, moves } = explored?.game ?? {};
    const isStale = explored?.title === OWN && String(moves) !== String(ownGame(board.variant.id).game.moves);
    explore(variant === board.variant.id && !isStale ? explored : undefined);
  }

  /** @param {PuzzleSet} puzzles */
  function solve(puzzles) {
    enter("puzzles", () => new Puzzles(board, puzzles));
    board.focus();
  }

  function setUp() {
    const shown = current instanceof Explore || current instanceof Puzzles ? current.here() : undefined;
    const game = shown?.variant === board.variant.id ? shown : ownGame(board.variant.id).game;
    /** @type {(mode: "play" | "explore", game: Game) => void} */
    const use = (mode, game) => {
      if (mode === "play") play(game.start);
      else explore({ game, title: "Your set-up" });
      board.focus();
    };
    enter("setup", () => new Setup(board, game, use));
  }

  /** @param {Opened} opened */
  function openFile({ variant, puzzles }) {
    if (!offer.variants.some(({ id }) => id === variant.id)) {
      offer.variants.push(variant);
      picker.append(new Option(variant.name, variant.id));
    }
    if (!puzzles) return;
    const set = { puzzles, index: 0 };
    byId("my-puzzles").hidden = false;
    byId("my-puzzles").onclick = () => {
      choose(variant.id);
      solve(set);
    };
    byId("my-puzzles").click();
  }

  const tabs = {
    play: () => play(),
    explore: exploreAgain,
    setup: setUp,
  };
  /** @param {string | undefined} mode */
  const openTab = (mode) => (mode === "play" || mode === "setup" ? tabs[mode]() : explore());
  Object.entries(tabs).forEach(([name, open]) => (byId(`tab-${name}`).onclick = open));
  byId("my-game").onclick = () => explore();
  byId("puzzle-leave").onclick = () => {
    exploreAgain();
    board.focus();
  };
  picker.append(...offer.variants.map(({ id, name }) => new Option(name, id)));
  picker.onchange = () => {
    choose(picker.value);
    openTab(document.body.dataset.mode);
  };

  // A reload returns to its place, unless the server has since been started for another variant.
  const place = lastPlace().first_variant === offer.first_variant ? lastPlace() : {};
  choose(offer.is_chosen ? (place.variant ?? offer.first_variant) : kept().variant);
  const mode = place.mode ?? (offer.run ? "explore" : "play");
  if (offer.run) library.add(offer.run, mode === "explore" && (!place.variant || place.variant === offer.run.variant));
  openTab(mode);
}

new Lane().run(async (signal) => start(await fetchJson("start", { signal })));
