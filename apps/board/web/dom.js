// Small helpers for the page. Text only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A list item that is one button.
 * @param {() => void} onclick
 * @param {...(Node | string)} children
 */
export function choice(onclick, ...children) {
  return make("li", {}, make("button", { onclick }, ...children));
}

/**
 * A button that is really disabled would drop the keyboard's focus, so its clicks are swallowed instead.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function enable(id, isEnabled) {
  byId(id).ariaDisabled = String(!isEnabled);
}

document.addEventListener(
  "click",
  (event) => event.target instanceof Element && event.target.closest("[aria-disabled=true]") && event.stopPropagation(),
  { capture: true },
);

/**
 * Replaces what an element holds. If the focus was in it, it stays there.
 * @param {string} id
 * @param {(Node | string)[]} children
 */
export function refill(id, children) {
  const element = byId(id);
  const hadFocus = element.contains(document.activeElement);
  element.tabIndex = -1;
  element.replaceChildren(...children);
  if (hadFocus) (element.querySelector("button") ?? element).focus({ preventScroll: true });
}

/**
 * Hides or shows an element. If it held the focus, that passes to the nearest panel.
 * @param {string} id
 * @param {boolean} isShown
 */
export function reveal(id, isShown) {
  const element = byId(id);
  const panel = element.parentElement?.closest("section");
  if (!isShown && panel && element.contains(document.activeElement)) {
    panel.tabIndex = -1;
    panel.focus({ preventScroll: true });
  }
  element.hidden = !isShown;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/**
 * A move without its captures.
 * @param {string} written
 */
export function bare(written) {
  return written.split("x")[0];
}

/** @param {string} text */
export function say(text) {
  byId("status").textContent = text;
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  make("a", { href, download: name.replace(/[^\w.-]+/g, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
