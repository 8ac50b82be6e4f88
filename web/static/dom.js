// Building elements. Strings always become text, never markup, so names and errors are safe to show.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * A function is a listener, such as `onclick`, and a name such as `--share` is a variable for the style sheet.
 * @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flat(2).flatMap((child) => (typeof child === "number" ? String(child) : child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The button or link that the pointer is pressing. @type {Element | null} */
let pressed = null;
/**
 * An element that is replaced between a press and its release is not clicked, so its parent's new children wait.
 * @type {Map<Element, Child[]>}
 */
const heldBack = new Map();

addEventListener("pointerdown", ({ button, target }) => {
  pressed = button === 0 && target instanceof Element ? target.closest("button, a") : null;
});
for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(type, () => {
    pressed = null;
    // After the click, which may fill the same parents with something newer.
    setTimeout(() => [...heldBack].forEach(([parent, children]) => fill(parent, ...children)));
  });
}

/**
 * Replaces what an element holds. The focus stays with the element of the same `data-key`.
 * @param {Element} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  if (parent.contains(pressed)) return void heldBack.set(parent, children);
  heldBack.delete(parent);
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren(...nodes(children));
  const again = focused && parent.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** The page's heading, which is also its title. @param {string} text */
export function heading(text) {
  document.title = `${text} · Boneyard`;
  return h("h1", {}, text);
}

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @param {string} text */
const waiting = (text) => h("p", { class: "waiting", role: "status" }, text);

/** @param {Child[]} children */
export const note = (...children) => h("p", { class: "note" }, ...children);

/** @param {unknown} error */
export function failure(error) {
  const text = error instanceof Error ? error.message : String(error);
  return h("p", { class: "failure", role: "alert" }, text.charAt(0).toUpperCase() + text.slice(1));
}

/**
 * Runs `work`, and says in `place` that it is under way, or why it failed.
 * @param {Element} place @param {string} text @param {() => Promise<unknown>} work
 */
export async function attempt(place, text, work) {
  const sign = waiting(text);
  fill(place, sign);
  try {
    await work();
    sign.remove();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) fill(place, failure(error));
  }
}

/** @param {string} label @param {Child[]} header @param {Child[]} rows */
export function table(label, header, rows) {
  const element = h("table", { "aria-label": label }, h("thead", {}, h("tr", {}, ...header)), h("tbody", {}, ...rows));
  return h("div", { class: "scrolls" }, element);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Changes parts of the address, without a new entry in the history. @param {Record<string, string | undefined>} parts */
export function setQuery(parts) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(parts)) {
    if (value === undefined) address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  history.replaceState(null, "", address.pathname + address.search);
}

/**
 * A listener that ignores a double click's second half, which may land on whatever the first has put there.
 * @param {() => unknown} act
 */
export const once = (act) => (/** @type {MouseEvent} */ event) => event.detail < 2 && act();
