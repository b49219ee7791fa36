// Work is never lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { kept, move, open, record, resume, says, square } from "./browser.js";

const BRANDUBH = ["--variant", "brandubh"];
const MOVES = ["d2-c2", "e4-e2"];

test("Undo brings back a game that the side chip, New game or a set-up replaced, even after a reload", async (t) => {
  const page = await open(t, BRANDUBH);
  await resume(page, { variant: "brandubh", moves: MOVES }, "attackers");
  for (const taps of [["#side"], ["#new-game"], ["#tab-setup", "#setup-play"], ["#side", "#side"]]) {
    await says(page, "played e4-e2");
    for (const tap of taps) await page.click(tap);
    await says(page, /Undo brings back your last game.*Your move/);
    await page.reload();
    await page.click("#undo");
    await says(page, "Here is your last game");
    await says(page, "attackers", "side");
    assert.deepEqual(await kept(page, "brandubh"), MOVES);
  }
});

test("a second tab follows a newer game, never overwrites it, and counts no win twice", async (t) => {
  const page = await open(t, BRANDUBH);
  const moves = ["d2-e2", "d3-a3", "e2-f2", "d4-d2", "f2-f3", "d2-a2", "f3-f2"];
  await resume(page, { variant: "brandubh", moves }, "defenders");
  const [follower, sleeper] = [await page.context().newPage(), await page.context().newPage()];
  for (const tab of [follower, sleeper]) await tab.goto(page.url());
  for (const tab of [page, follower, sleeper]) await says(tab, "Your move");
  // A frozen tab hears of no change.
  await sleeper.evaluate(() => (window.onstorage = null));
  await move(page, "a2-a1");
  for (const tab of [page, follower]) await says(tab, "The defenders win");
  await move(sleeper, "a2-b2");
  await says(sleeper, /moved on in another tab.*The defenders win/);
  assert.deepEqual(await kept(page, "brandubh"), [...moves, "a2-a1"]);
  assert.deepEqual(await record(sleeper), ["0", "0", "0", "1", "0", "0"]);
});

test("an edited set-up outlives a change of tab and a reload", async (t) => {
  const page = await open(t, BRANDUBH);
  await page.click("#tab-setup");
  await says(page, "can be played");
  await square(page, "b2").click();
  await page.selectOption("#setup-side", "defenders");
  const edited = await page.inputValue("#setup-record");
  await page.click("#tab-play");
  await page.click("#tab-setup");
  await page.reload();
  await says(page, "can be played");
  assert.deepEqual(
    [await page.inputValue("#setup-record"), await page.inputValue("#setup-side")],
    [edited, "defenders"],
  );
  await page.click("#setup-game");
  await page.locator("[data-square=b2][aria-label*=empty]").waitFor();
});

test("with --variant, a reload stays with the game being played", async (t) => {
  const page = await open(t, BRANDUBH);
  await page.selectOption("#variant", "tablut");
  await page.click("#start");
  await says(page, "Your move");
  await page.reload();
  await says(page, "Your move");
  assert.equal(await page.inputValue("#variant"), "tablut");
});

test("a stored set-up and a stored earlier game are given back", async (t) => {
  const page = await open(t, BRANDUBH);
  const sample = readFileSync(new URL("../../cli/tests/samples/format-1/board-set-up.json", import.meta.url), "utf8");
  await page.evaluate((text) => (localStorage["tafl-1"] = text), sample);
  await page.reload();
  await page.click("#undo");
  await says(page, "played e4-e2");
  await page.click("#tab-setup");
  await page.locator("[data-square=c3][aria-label*=king]").waitFor();
});
