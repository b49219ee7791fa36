// Reviews, side lines, the opening explorer and puzzles.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { move, open, says } from "./browser.js";
import { desk, tafl } from "./support.js";

const BRANDUBH = ["--variant", "brandubh"];
/** The king could have gone to a1 at the fourth move. */
const MISSED_WIN = "1. d2-e2 d3-a3 2. e2-f2 d4-d2 3. f2-f3 d2-a2 4. f3-f2 a2-e2 5. d1-d2";

async function paste(page, text) {
  await page.click("#tab-explore");
  await page.click("#paste");
  await page.fill("#pasted", text);
  await page.click("#open-pasted");
}

test("pasted moves are reviewed, and there is a way back from the better line and from a puzzle", async (t) => {
  const page = await open(t, BRANDUBH);
  await paste(page, MISSED_WIN);
  await page.locator("#moves button.blunder", { hasText: "a2-e2??" }).click();
  assert.ok((await page.locator("#graph .blunder").count()) > 0);
  await says(page, /Played: a2-e2\?\? \d+% for the defenders\.Best: a2-a1, a forced win/, "verdict");
  await page.click("text=Show the best line");
  await says(page, "The defenders win: the king escaped");
  await page.click("#tab-play");
  await page.click("#tab-explore");
  await says(page, "A side line", "game-title");
  await page.click("#leave-line");
  await says(page, "Ply 7 of 9");
  await page.click("#forward");
  await page.click("text=Try it as a puzzle");
  await says(page, "Find the winning move");
  await move(page, "a2-a1");
  await says(page, "Solved!");
  await page.click("#puzzle-leave");
  await says(page, "Ply 8 of 9");
});

test("bad moves are refused with their place, and are kept to be mended", async (t) => {
  const page = await open(t, BRANDUBH);
  await paste(page, "d2-c2 d4-d1");
  await says(page, /Not opened.*ply 2: d4-d1 is illegal/, "opened");
  assert.equal(await page.inputValue("#pasted"), "d2-c2 d4-d1");
});

test("a file's games find their variant, and fill the explorer beside the engine's values", async (t) => {
  const page = await open(t);
  const games = ["d2-c2 e4-e2,defenders", "d2-e2 c4-c2 d1-c1,defenders", "b4-b5,attackers", "d1-b1,attackers"];
  writeFileSync(join(desk, "club.csv"), `moves,winner\n${games.join("\n")}\n`);
  await page.click("#tab-explore");
  await page.setInputFiles("#file", join(desk, "club.csv"));
  await says(page, "the moves fit brandubh", "opened");
  await says(page, "Ply 2 of 2");
  await page.click("#to-start");
  await says(page, "From the games of club.csv", "book-source");
  await page.locator("#book tr:first-child td", { hasText: /^3$/ }).waitFor();
  const [, score, value] = await page.locator("#book tr:first-child td").allTextContents();
  assert.match(`${score}; ${value}`, /^67% \d+–\d+%; \d+%$/);
});

test("a review's puzzles are solved on the board, against the engine's defence", async (t) => {
  const page = await open(t);
  writeFileSync(join(desk, "missed.txt"), MISSED_WIN);
  tafl("review", "missed.txt", ...BRANDUBH, "--agent", "neural:nodes=300", "--out", "review");
  await page.click("#tab-explore");
  await page.setInputFiles("#file", join(desk, "review/puzzles.csv"));
  await says(page, "Puzzle 1 of", "puzzle-title");
  assert.equal(await page.inputValue("#variant"), "brandubh");

  const table =
    "position,side_to_move,winning_moves,plies\n/7/7/2K4/7/5t1/5t1/7/,defenders,c3-c1 c3-c7 c3-a3 c3-g3,3\n";
  await page.click("#puzzle-leave");
  await page.setInputFiles("#file", { name: "one.csv", mimeType: "text/csv", buffer: Buffer.from(table) });
  await says(page, "The defenders (pale) play, and win in 2 moves", "puzzle-task");
  await says(page, "Find the winning move");
  await move(page, "c3-c2");
  await says(page, "c3-c2 does not win that soon");
  await move(page, "c3-c1");
  await says(page, "Right. The reply is");
  await page.click("#puzzle-answer");
  await says(page, "Play c1-");
  await move(page, /c1-\w\d/.exec(await page.textContent("#status"))[0]);
  await says(page, "Solved! The defenders win");
});
