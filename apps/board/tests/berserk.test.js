// Special men and berserk runs, on the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { kept, move, open, resume, says, square } from "./browser.js";

const start = { position: "/11/1Nt1t1t4/11/11/11/5K5/11/11/11/c8c1/1t7t1/", side: "defenders" };

test("a berserker goes on or stops at a tap, and Undo takes back whole turns", async (t) => {
  const page = await open(t, ["--variant", "berserk"]);
  await resume(page, { variant: "berserk", start }, "defenders");
  await says(page, "Your move");
  await move(page, "b2-d2");
  await says(page, "You played b2-d2xc2. Berserk! The piece on d2 moves again: tap a dot, or tap the piece to stop.");
  await page.click("#tab-setup");
  await says(page, "can be played");
  await page.click("#tab-play");
  await says(page, "on d2 moves again");
  await square(page, "f6").click();
  await square(page, "f2").click();
  await says(page, "on f2 moves again");
  await square(page, "f2").click();
  await says(page, "The computer played");
  assert.deepEqual((await kept(page, "berserk")).slice(0, 3), ["b2-d2", "d2-f2", "f2-f2"]);
  await says(page, "Your move");
  await page.click("#undo");
  await page.locator("[data-square=b2] .knight").waitFor();
  assert.deepEqual(await kept(page, "berserk"), []);
});

test("special men have their letters, their place in the key and the rules, and brushes of their own", async (t) => {
  const page = await open(t, ["--variant", "berserk"]);
  const letter = (name) => square(page, name).evaluate((at) => getComputedStyle(at.children[0], "::after").content);
  assert.deepEqual([await letter("f2"), await letter("e5"), await letter("f1")], ['"C"', '"N"', "none"]);
  assert.match(await page.textContent("#key"), /an attacking commander.*a defending knight.*berserk/);
  assert.match(await page.textContent("#how-to-play"), /A knight can also jump.*may move again/);
  await page.click("#tab-setup");
  await says(page, "can be played");
  await page.getByLabel("attacking commander").check();
  await square(page, "c3").click();
  assert.match(await page.inputValue("#setup-record"), /^\/3ttttt3\/5c5\/2c8\/t4T4t\/t3NTT3t/);
});
