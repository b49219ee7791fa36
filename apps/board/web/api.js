// Asking the server, in such a way that a late answer never lands in a newer game.

import { byId, say } from "./dom.js";

/** The server found fault with the request. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function fetchJson(path, options) {
  const response = await fetch(`api/${path}`, options);
  const text = await response.text();
  options.signal?.throwIfAborted();
  if (!response.ok) throw new (response.status === 400 ? Refusal : Error)(text);
  return JSON.parse(text);
}

/**
 * @template {keyof Answers} Question
 * @param {Question} question
 * @param {Game & { level?: number, plies?: number }} game
 * @param {AbortSignal} signal
 * @returns {Promise<Answers[Question]>}
 */
export function ask(question, game, signal) {
  return fetchJson(question, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(game),
    signal,
  });
}

/** A line of work in which starting a task cancels the one before. */
export class Lane {
  #controller = new AbortController();
  #writesStatus;

  /** @param {{ writesStatus?: boolean }} options If it does, a failure leaves the status out of date. */
  constructor({ writesStatus = false } = {}) {
    this.#writesStatus = writesStatus;
  }

  cancel() {
    this.#controller.abort();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} task */
  run(task) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    byId("trouble").hidden = true;
    task(signal).catch((/** @type {Error} */ error) => {
      if (signal.aborted) return;
      byId("trouble-text").textContent =
        error instanceof TypeError ? "The server does not answer. Is tafl serve still running?" : error.message;
      if (this.#writesStatus) say("Play is held up. Nothing is lost.");
      byId("retry").onclick = () => signal.aborted || this.run(task);
      byId("trouble").hidden = false;
    });
  }
}
