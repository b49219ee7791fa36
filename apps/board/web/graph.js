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
 * @param {MoveReview[]} reviews Of the first moves. The rest of the graph is grey.
 * @param {number} plies
 * @param {number} ply
 * @param {(ply: number) => void} onPick
 */
export function drawGraph(reviews, plies, ply, onPick) {
  const width = Math.max(plies, 1);
  const scores = [reviews[0]?.best_score ?? 0, ...reviews.map(({ score }) => score)];
  const points = [[0, 1], ...scores.map((score, x) => [x, 1 - score]), [reviews.length, 1]];
  const marks = reviews.flatMap(({ judgement, score }, index) =>
    judgement ? [shape("line", { class: judgement, x1: index + 1, x2: index + 1, y1: 1 - score, y2: 1 - score })] : [],
  );
  const graph = shape("svg", {
    viewBox: `0 0 ${width} 1`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The defenders’ expected score over the game",
  });
  graph.append(
    shape("polygon", { points: points.join(" ") }),
    shape("rect", { x: reviews.length, width: width - reviews.length, height: 1 }),
    shape("line", { x2: width, y1: 0.5, y2: 0.5 }),
    shape("line", { class: "now", x1: ply, x2: ply, y2: 1 }),
    ...marks,
  );
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect();
    onPick(Math.round((width * (event.clientX - box.left)) / box.width));
  };
  byId("graph").replaceChildren(graph);
}
