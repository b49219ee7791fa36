// The defenders' expected score over a game: their share of the height is pale.

import { byId } from "./dom.js";

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

/**
 * @param {(number | null)[]} scores At the start, and after each ply.
 * @param {number} ply
 * @param {(ply: number) => void} onPick
 */
export function drawGraph(scores, ply, onPick) {
  const width = Math.max(scores.length - 1, 1);
  const known = scores.flatMap((score, x) => (score === null ? [] : [[x, 1 - score]]));
  if (scores.length === 1 && known.length === 1) known.push([width, known[0][1]]);
  const points = [[known[0]?.[0] ?? 0, 1], ...known, [known.at(-1)?.[0] ?? 0, 1]];
  const graph = shape("svg", {
    viewBox: `0 0 ${width} 1`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The defenders’ expected score over the game",
  });
  graph.append(
    shape("polygon", { points: points.join(" ") }),
    shape("line", { x2: width, y1: 0.5, y2: 0.5 }),
    shape("line", { class: "now", x1: ply, x2: ply, y2: 1 }),
  );
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect();
    onPick(Math.round((width * (event.clientX - box.left)) / box.width));
  };
  byId("graph").replaceChildren(graph);
}
