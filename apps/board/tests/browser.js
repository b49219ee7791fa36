import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { serve } from "./support.js";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());

/** Opens the page, which must make no outside request and raise no error. */
export async function open(t, words = [], viewport = { width: 1200, height: 800 }) {
  const url = await serve(t, ...words);
  const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("request", (request) => request.url().includes(url) || faults.push(request.url()));
  t.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  const page = await context.newPage();
  await page.goto(url);
  await page.locator(".piece.king").first().waitFor();
  return page;
}

export const square = (page, name) => page.locator(`[data-square=${name}]`);
export const says = (page, text, id = "status") => page.locator(`#${id}`, { hasText: text }).waitFor();
export const kept = (page, variant) =>
  page.evaluate((id) => JSON.parse(localStorage["tafl-1"]).games[id].game.moves, variant);
export const record = (page) => page.locator("#record td").allTextContents();

export async function move(page, text) {
  for (const name of text.split("-")) await square(page, name).click();
}

/** Puts a game in progress in the browser's storage, and reloads. */
export async function resume(page, game, side) {
  const own = { game: { start: null, moves: [], ...game }, side, isStarted: true, isCounted: false };
  await page.evaluate((text) => (localStorage["tafl-1"] = text), JSON.stringify({ games: { [game.variant]: own } }));
  await page.reload();
}
