import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";

import { serve, tafl } from "./support.js";

const GAME = { variant: "brandubh", moves: [] };

async function status(url, path, { headers = {}, body } = {}) {
  const method = body ? "POST" : "GET";
  const call = request(url, { path, method, headers: { "Content-Type": "application/json", ...headers } });
  const [response] = await once(call.end(body && JSON.stringify(body)), "response");
  response.resume();
  return response.statusCode;
}

test("only the board's own page is answered", async (t) => {
  const url = await serve(t);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const { host, port } = new URL(url);
  for (const [headers, expected] of [
    [{ Origin: `http://${host}` }, 200],
    [{ Host: `localhost:${port}` }, 200],
    [{ Host: `example.com:${port}` }, 403],
    [{ Host: "localhost.example.com" }, 403],
    [{ Host: "192.0.2.1" }, 403],
    [{ Origin: "http://example.com" }, 403],
    [{ Origin: "http://127.0.0.1:1" }, 403],
    [{ Origin: "null" }, 403],
    [{ "Content-Type": "text/plain" }, 415],
  ]) {
    assert.equal(await status(url, "/api/view", { headers, body: GAME }), expected, JSON.stringify(headers));
  }
});

test("a request names no file, and is bounded", async (t) => {
  const url = await serve(t);
  assert.equal(await status(url, "/../Cargo.toml"), 404);
  assert.equal(await status(url, "/api/games/run/0"), 404);
  for (const [change, expected] of [
    [{ variant: "../data/presets/tablut.toml" }, 404],
    [{ moves: ["a1-a2"] }, 400],
    [{ moves: Array(5001).fill("d2-c2") }, 400],
    [{ moves: Array(50_000).fill("d2-c2") }, 413],
    [{ level: 99 }, 400],
    [{ level: "otep:cmd=true" }, 422],
    [{ start: { position: "/7/7/7/7/7/7/7/", side: "attackers" } }, 400],
  ]) {
    assert.equal(await status(url, "/api/move", { body: { ...GAME, ...change } }), expected, Object.keys(change)[0]);
  }
});

test("searches beyond the limit wait their turn, and are turned away in the end", async (t) => {
  const url = await serve(t, "--threads", "1");
  const search = () => status(url, "/api/move", { body: { variant: "fetlar", moves: [], level: 4 } });
  const searches = Array.from({ length: 12 }, search);
  assert.equal(await status(url, "/api/view", { body: GAME }), 200);
  assert.deepEqual(new Set(await Promise.all(searches)), new Set([200, 503]));
});

test("a port in use, and files for other rules, get a clear message", async (t) => {
  const { port } = new URL(await serve(t));
  assert.throws(() => tafl("serve", "--port", port), { status: 2, message: /port is in use/ });
  assert.throws(() => tafl("serve", "--variant", "tablut", "--book", "brandubh"), {
    status: 2,
    message: /made for brandubh/,
  });
});
