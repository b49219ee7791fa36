// The page says only what is so.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { kept, move, open, resume, says } from "./browser.js";
import { desk, tafl } from "./support.js";

test("a change of level while the computer thinks brings the new level's move", async (t) => {
  const page = await open(t);
  const routes = [];
  await page.route("**/api/move", (route) => {
    routes[route.request().postDataJSON().level] = route;
    if (routes[1]) routes[0].fulfill({ json: "d1-d2" }).then(() => routes[1].fulfill({ json: "d1-d3" }));
  });
  await Promise.all([page.waitForRequest("**/api/move"), page.click("#start")]);
  await page.click("#level");
  await says(page, "Your move");
  assert.deepEqual(await kept(page, "copenhagen-lite"), ["d1-d3"]);
});

test("a bad position record is not called playable, and is kept to be mended", async (t) => {
  const page = await open(t, ["--variant", "brandubh"]);
  await page.click("#tab-setup");
  for (const bad of ["nonsense", "/7/7/2K4/7/7/", "/K6/7/7/t6/7/7/7/", "/t6/7/7/3K3/7/7/7/"]) {
    await page.click("#setup-reset");
    await says(page, "can be played");
    await page.fill("#setup-record", bad);
    assert.doesNotMatch(await page.textContent("#status"), /can be played/);
    await says(page, /Not (yet )?playable/);
    assert.equal(await page.inputValue("#setup-record"), bad);
    assert.equal(await page.getAttribute("#setup-play", "aria-disabled"), "true");
    assert.ok((await page.locator("#board .piece.attacker").count()) > 0);
  }
  await page.fill("#setup-record", "/3t3/7/1K5/7/7/5t1/3t3/");
  await page.click("#setup-play");
  await says(page, "Your move");
});

test("a game that went on past a repetition is not over there, and says at its end that it was resigned", async (t) => {
  writeFileSync(join(desk, "game.txt"), `${"d1-d2 f4-f3 d2-d1 f3-f4 ".repeat(2)} d1-d3 White resigns`);
  tafl("import", "game.txt", "--variant", "copenhagen", "--out", "repeated");
  const page = await open(t, ["--run", "repeated"]);
  await says(page, "Ply 9 of 9: d1-d3. The attackers win: the defenders resigned.");
  await page.click("#back");
  await says(page, "Ply 8 of 9: f3-f4. The attackers are to move.");
  await says(page, "depth", "depth");
});

test("with the server down it is nobody's move, and the game goes on when it is back", async (t) => {
  const page = await open(t);
  await page.click("#side");
  await says(page, "Your move");
  await page.route("**/api/**", (route) => route.abort());
  await move(page, "d1-d3");
  await says(page, "does not answer", "trouble");
  await says(page, "Play is held up");
  await page.unroute("**/api/**");
  await page.click("#retry");
  await says(page, "The computer played");
  assert.equal((await kept(page, "copenhagen-lite"))[0], "d1-d3");
});

test("a player who cannot move is told so, and How to play has no corner that takes the king", async (t) => {
  const page = await open(t);
  const start = { position: `/4tKt4/5t5${"/11".repeat(9)}/`, side: "defenders" };
  await resume(page, { variant: "copenhagen-lite", start }, "defenders");
  await says(page, "The attackers win: the defenders could not move.");
  const corners = /The corners:[^.]*\./.exec(await page.textContent("#how-to-play"))[0];
  assert.match(corners, /helps to capture the attackers and the defenders\.$/);
});
