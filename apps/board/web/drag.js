// Dragging a piece, by mouse or finger.

/** A press that moves fewer pixels than this is a tap. */
const SLACK = 6;

/**
 * @param {HTMLElement} grid Pieces are dragged from its squares of the class `movable`.
 * @param {(from: string) => void} onLift
 * @param {(from: string, to: string) => void} onDrop
 */
export function allowDragging(grid, onLift, onDrop) {
  grid.onpointerdown = (press) => {
    const square = press.target;
    if (!(square instanceof HTMLElement) || !square.classList.contains("movable") || press.button !== 0) return;
    const piece = /** @type {HTMLElement} */ (square.children[0]);
    const from = square.dataset.square ?? "";
    let isLifted = false;
    square.setPointerCapture(press.pointerId);
    square.onpointermove = ({ clientX, clientY }) => {
      const [x, y] = [clientX - press.clientX, clientY - press.clientY];
      if (!isLifted && Math.hypot(x, y) < SLACK) return;
      if (!isLifted) onLift(from);
      isLifted = true;
      piece.classList.add("dragged");
      piece.style.translate = `${x}px ${y}px`;
    };
    square.onpointerup = square.onpointercancel = ({ type, clientX, clientY }) => {
      square.onpointermove = square.onpointerup = square.onpointercancel = null;
      piece.classList.remove("dragged");
      piece.style.translate = "";
      if (!isLifted) return;
      // The browser follows a drag with a click, which is no tap.
      grid.addEventListener("click", (click) => click.stopPropagation(), {
        capture: true,
        signal: AbortSignal.timeout(0),
      });
      const under = document.elementFromPoint(clientX, clientY);
      const to = under instanceof HTMLElement && under.dataset.square;
      if (to && type === "pointerup") onDrop(from, to);
    };
  };
}
