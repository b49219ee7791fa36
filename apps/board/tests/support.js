import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";

export const program = process.env.TAFL ?? resolve(import.meta.dirname, "../../../target/release/tafl");
export const desk = mkdtempSync(join(tmpdir(), "tafl-board-"));
after(() => rmSync(desk, { recursive: true }));

export function tafl(...words) {
  return JSON.parse(execFileSync(program, [...words, "--json"], { cwd: desk, stdio: "pipe" }));
}

/** Starts a server for one test, and gives its address. */
export async function serve(test, ...words) {
  const server = spawn(program, ["serve", "--port", "0", "--json", ...words], { cwd: desk });
  test.after(() => server.kill());
  const died = once(server, "exit").then(() => Promise.reject(new Error(String(server.stderr.read()))));
  const [line] = await Promise.race([once(server.stdout, "data"), died]);
  return JSON.parse(line).url;
}
