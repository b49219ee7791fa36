import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { kept, move, open, record, says, square } from "./browser.js";
import { desk, tafl } from "./support.js";

/** Plays the engine's moves for the player until the game ends, and gives the engine's view of the end. */
async function playOut(page, variant) {
  for (;;) {
    await says(page, /Your move| win: |A draw/);
    const position = ["--variant", variant, "--moves", (await kept(page, variant)).join(" ")];
    const shown = tafl("show", ...position);
    if (shown.winner !== "unfinished") return shown;
    const { best_move } = tafl("search", "--agent", "neural:nodes=20000", ...position);
    // The last answer stays on the page until the next comes.
    await page.locator("#status").evaluate((status) => status.replaceChildren());
    await move(page, best_move);
  }
}

test("a whole game from each side is played, judged and recorded", async (t) => {
  const page = await open(t);
  const expected = Array(6).fill("0");
  for (const [side, button, row] of [
    ["defenders", "#start", 3],
    ["attackers", "#side", 0],
  ]) {
    await page.click(button);
    await says(page, side, "side");
    await says(page, "Your move");
    const { winner } = await playOut(page, "copenhagen-lite");
    await says(page, winner === "draw" ? "A draw: " : `The ${winner} win: `);
    expected[row + (winner === side ? 0 : winner === "draw" ? 2 : 1)] = "1";
    assert.deepEqual(await record(page), expected);
  }
  await page.reload();
  await says(page, / win: |A draw/);
  assert.deepEqual(await record(page), expected);
  await page.selectOption("#variant", "tablut");
  assert.deepEqual(await record(page), Array(6).fill("0"));
});

test("on a phone, the dots are the legal moves, and the game and the chips survive a reload", async (t) => {
  const page = await open(t, [], { width: 360, height: 700 });
  await page.click("#side");
  await page.click("#level");
  await says(page, "Your move");
  await square(page, "d1").click();
  const dots = await page.locator(".target").evaluateAll((all) => all.map((dot) => `d1-${dot.dataset.square}`));
  assert.deepEqual(
    dots.sort(),
    tafl("show")
      .legal_moves.filter((text) => text.startsWith("d1-"))
      .sort(),
  );
  await square(page, "d3").click();
  await says(page, "The computer played");
  const moves = await kept(page, "copenhagen-lite");
  await page.reload();
  await says(page, `The computer played ${moves[1]}`);
  await says(page, "Casual", "level");
  await says(page, "attackers", "side");
  assert.equal(await page.locator(".last").count(), 2);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

  await page.click("#undo");
  await says(page, /^Your move/);
  assert.deepEqual(await kept(page, "copenhagen-lite"), []);
  await page.click("#hint");
  await says(page, "Try ");
  assert.equal(await page.locator(".hinted").count(), 2);
});

test("a format 1 store gives back its game and its record", async (t) => {
  const page = await open(t);
  await says(page, "Bring the king", "curtain-text");
  const sample = readFileSync(new URL("../../cli/tests/samples/format-1/board.json", import.meta.url), "utf8");
  await page.evaluate((text) => (localStorage["tafl-1"] = text), sample);
  await page.reload();
  await says(page, "The computer played e4-e2");
  await says(page, "Casual", "level");
  assert.deepEqual(await record(page), ["3", "2", "1", "0", "0", "0"]);
});

test("a late answer never lands in a newer game", async (t) => {
  const page = await open(t);
  const held = new Promise((resolve) => page.route("**/api/move", resolve));
  await page.click("#start");
  const route = await held;
  await page.click("#side");
  await route.fulfill({ json: "d1-d3" });
  await says(page, /^Your move/);
  await page.waitForTimeout(500);
  assert.deepEqual(await kept(page, "copenhagen-lite"), []);
});

test("the board is played by keyboard, and a damaged store starts afresh", async (t) => {
  const page = await open(t, ["--variant", "tablut"]);
  await says(page, "Bring the king", "curtain-text");
  await page.evaluate(() => (localStorage["tafl-1"] = "{"));
  await page.reload();
  await page.locator("#start").press("Enter");
  await says(page, "Your move");
  for (const key of ["ArrowLeft", "Enter", "ArrowUp"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "d6, empty, move here");
  await page.keyboard.press("Enter");
  await says(page, "The computer played");
  assert.equal((await kept(page, "tablut"))[0], "d5-d6");
});

test("a set-up of fidchell has a Queen, open exits and deadly squares, and goes out as a rules file", async (t) => {
  const page = await open(t, ["--variant", "fidchell"]);
  await page.click("#tab-setup");
  await says(page, "can be played");
  await page.click("#setup-clear");
  await says(page, "needs one king");
  for (const name of ["b4", "d4", "c8"]) await square(page, name).click();
  await page.check("[value=king]");
  await square(page, "c2").click();
  await page.selectOption("#setup-side", "defenders");
  await page.waitForFunction(() => document.getElementById("setup-rules").value.includes('first = "defenders"'));
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save-rules")]);
  await saved.saveAs(join(desk, "set-up.toml"));
  assert.equal(tafl("show", "--variant", "set-up.toml").position, await page.inputValue("#setup-record"));

  await page.click("#setup-explore");
  await says(page, "The Queen has 3 open exits", "open");
  await says(page, "The defenders have a forced win within 1 ply", "proof");
  await square(page, "c2").click();
  assert.match(await page.locator(".deadly").getAttribute("aria-label"), /^c4, .*lost at once/);
  assert.match(await page.textContent("#how-to-play"), /the Queen too, is lost at once/);
});

test("a run's games are filtered, stepped through and saved, and its names stay text", async (t) => {
  writeFileSync(join(desk, "odd.toml"), 'base = "tablut"\nname = "<img src=x onerror=alert(1)>"\n');
  const run = tafl(
    "selfplay",
    "--variant",
    "odd.toml",
    "--games",
    "60",
    "--attackers",
    "heuristic:depth=1",
    "--defenders",
    "heuristic:depth=1",
    "--opening-plies",
    "0",
    "--out",
    "run",
  );
  const page = await open(t, ["--run", "run"]);
  await says(page, "of 60 games", "run-title");
  assert.equal(await page.locator("#variant :checked").textContent(), "<img src=x onerror=alert(1)>");
  await page.selectOption("#run-winner", "defenders");
  await says(page, `${run.defender_wins} games`, "run-title");
  await page.selectOption("#run-reason", "escape");
  await page.locator("#run-games button", { hasText: "defenders won by escape" }).first().click();
  await page.locator("#run-games [aria-current=true]", { hasText: "defenders won by escape" }).waitFor();
  await says(page, "The defenders win: the king escaped.");
  const plies = await page.locator("#moves li").count();
  await page.waitForFunction((count) => document.querySelector("#graph polygon").points.length === count + 3, plies);
  await page.click("#back");
  await says(page, "forced win within 1 ply", "proof");
  await page.click("#to-start");
  await page.locator("#book button").first().waitFor();
  assert.equal(await page.locator("#lines li").count(), 3);

  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save-otg")]);
  await saved.saveAs(join(desk, "game.otg"));
  tafl("import", "game.otg", "--out", "imported");
  assert.equal(tafl("analyze", "imported", "--out", "tables").win_rates[0].mean_plies, plies);
});
