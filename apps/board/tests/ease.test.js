// Newcomers, phones and the keyboard.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { browser, kept, open, resume, says, square } from "./browser.js";
import { desk, tafl } from "./support.js";

async function assertOnScreen(page, locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const screen = page.viewportSize();
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, `${locator}: ${x}, ${y}`);
}

test("a newcomer is told the colours, the squares, the marks and how to move, and can drag", async (t) => {
  const page = await open(t);
  await says(page, "You have the pale pieces", "curtain-text");
  for (const words of ["attacker (dark)", "the throne", "the last move", "it can move here"])
    await says(page, words, "key");
  await page.click("#side");
  await says(page, "Drag a dark piece, or tap it and then a dot");
  await square(page, "d1").dragTo(square(page, "c2"));
  assert.deepEqual(await kept(page, "copenhagen-lite"), []);
  await square(page, "d1").dragTo(square(page, "d3"));
  await says(page, "The computer played");
  assert.equal((await kept(page, "copenhagen-lite"))[0], "d1-d3");
  await page.click("#tab-explore");
  await says(page, "100%50%0%", "scale");
  assert.match(await page.textContent("figcaption"), /defenders’ expected score/);
});

test("a run's games are in sight at once, and paging skips none", async (t) => {
  tafl(
    ..."selfplay --variant brandubh --games 120 --attackers random --defenders random --max-plies 6 --out many".split(
      " ",
    ),
  );
  const page = await open(t, ["--run", "many"]);
  const first = page.locator("#run-games button").first();
  await says(page, "Game 0", "game-title");
  await assertOnScreen(page, first);
  await page.setViewportSize({ width: 390, height: 844 });
  await assertOnScreen(page, first);
  await assertOnScreen(page, page.locator("#board"));
  await page.locator("#run-games button").last().scrollIntoViewIfNeeded();
  await page.click("#run-forward");
  await says(page, "51–100 of 120 games", "run-title");
  assert.match(await first.textContent(), /^Game 50:/);
  assert.equal(await page.locator("#run-games").evaluate((list) => list.scrollTop), 0);
});

test("on a phone, either way up, the whole board shows with readable coordinates", async (t) => {
  const page = await open(t);
  for (const [width, height] of [
    [844, 390],
    [390, 844],
  ]) {
    await page.setViewportSize({ width, height });
    for (const id of ["#board", "#status", "#side"]) await assertOnScreen(page, page.locator(id));
    assert.ok((await page.locator("#board").boundingBox()).width > 360);
    assert.ok(
      await page
        .locator(".rank")
        .first()
        .evaluate((rank) => parseFloat(getComputedStyle(rank).fontSize) >= 12),
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

test("on a phone a report shows each row's name with its result, and a row of 100% has its mark", async (t) => {
  writeFileSync(join(desk, "wins.csv"), `attackers,defenders,moves,winner\n${"Al,Bo,d2-c2,defenders\n".repeat(3)}`);
  tafl("import", "wins.csv", "--variant", "brandubh", "--out", "wins");
  tafl("analyze", "wins", "--out", "tables");
  const page = await browser.newPage({ viewport: { width: 390, height: 2000 } });
  t.after(() => page.close());
  await page.goto(pathToFileURL(join(desk, "tables/report.html")).href);
  const row = page.locator("tbody tr", { hasText: "100.0%" }).first();
  for (const part of ["th", "td:has-text('100.0%')", "circle"]) await assertOnScreen(page, row.locator(part).first());
  const [scale, dot, bar] = await Promise.all(
    ["svg", "circle", "g rect"].map((part) => row.locator(part).first().boundingBox()),
  );
  assert.ok(dot.x + dot.width < scale.x + scale.width && bar.width > scale.width / 3);
});

test("Undo and the best moves keep the keyboard's focus", async (t) => {
  const page = await open(t, ["--variant", "brandubh"]);
  await resume(page, { variant: "brandubh", moves: ["d2-c2", "e4-e2"] }, "attackers");
  await says(page, "Your move");
  await page.press("#undo", "Enter");
  await says(page, /^Your move/);
  assert.equal(await page.evaluate(() => document.activeElement.id), "undo");
  await page.click("#tab-explore");
  await page.locator("#lines button").first().press("Enter");
  await says(page, "Ply 1 of 1");
  await page.locator("#lines button:focus").waitFor();
  await page.keyboard.press("Enter");
  await says(page, "Ply 2 of 2");
});
