// Building elements. Strings always become text, never markup, so names and errors are safe to show.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** What each element was last given. @type {WeakMap<Element, Attributes>} */
const given = new WeakMap();

/** @this {Element} @param {Event} event */
function relay(event) {
  const listener = given.get(this)?.[`on${event.type}`];
  if (typeof listener === "function") listener(event);
}

/**
 * A function is a listener, such as `onclick`, and a name such as `--share` is a variable for the style sheet.
 * @param {HTMLElement | SVGElement} element @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  const before = given.get(element) ?? {};
  given.set(element, attributes);
  for (const name of Object.keys({ ...before, ...attributes })) {
    const value = attributes[name];
    if (value === before[name]) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), relay);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function dress(element, attributes, children) {
  setAttributes(element, attributes);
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

/**
 * Replaces what an element holds. It is for putting a page together from parts; a view that changes uses `patch`.
 * @param {Element} parent @param {Child[]} children
 */
export const fill = (parent, ...children) => parent.replaceChildren(...nodes(children));

/**
 * Makes what an element holds look like `children`, by changing only what differs. So focus, selected text, scrolling,
 * an open list and a click under way all last. The children are only a description: build them afresh, and keep none.
 *
 * An old child stands for a new one of the same tag and `data-key`, taken in order. A control follows its `value`,
 * `checked` or `selected` if it is given one, but text is not changed while it is being typed.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  const focused = document.activeElement;
  const wanted = nodes(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  morphChildren(parent, wanted);
  // An element that moves among its siblings loses the focus.
  if (focused !== document.activeElement && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** @param {Node} node */
const kind = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** @param {Node} parent @param {Node[]} wanted */
function morphChildren(parent, wanted) {
  const spare = Map.groupBy([...parent.childNodes].reverse(), kind);
  const children = wanted.map((child) => morph(spare.get(kind(child))?.pop(), child));
  for (const left of [...spare.values()].flat()) left.remove();
  let place = parent.firstChild;
  for (const child of children) {
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
  }
}

/** @param {Node | undefined} old @param {Node} wanted */
function morph(old, wanted) {
  if (old instanceof HTMLElement || old instanceof SVGElement) {
    const attributes = given.get(/** @type {Element} */ (wanted)) ?? {};
    setAttributes(old, attributes);
    morphChildren(old, [...wanted.childNodes]);
    follow(old, attributes);
  } else if (old && old.nodeValue !== wanted.nodeValue) {
    old.nodeValue = wanted.nodeValue;
  }
  return old ?? wanted;
}

/** Once a person has changed a control, its attributes no longer do. @param {Element} control @param {Attributes} to */
function follow(control, to) {
  if (control instanceof HTMLOptionElement && to.selected && !control.selected) control.selected = true;
  if (!(control instanceof HTMLInputElement)) return;
  if ("checked" in to) control.checked = Boolean(to.checked);
  const isTyped = control === document.activeElement && control.type !== "range";
  if (to.value !== undefined && !isTyped) control.value = String(to.value);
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
    if (!(error instanceof DOMException && error.name === "AbortError")) {
      fill(place, failure(error));
      place.scrollIntoView({ block: "nearest" });
    }
  }
}

/** @param {string} label @param {Child[]} header @param {Child[]} rows */
export function table(label, header, rows) {
  const element = h("table", { "aria-label": label }, h("thead", {}, h("tr", {}, ...header)), h("tbody", {}, ...rows));
  return h("div", { class: "scrolls" }, element);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Waits so long, and then until the page can be seen. A loop that keeps a page up to date rests here. @param {number} milliseconds */
export async function rest(milliseconds) {
  await pause(milliseconds);
  if (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
}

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

/** The same for a link, or a form's button. @param {MouseEvent} event */
export function ignoreSecondClick(event) {
  if (event.detail > 1) event.preventDefault();
}
