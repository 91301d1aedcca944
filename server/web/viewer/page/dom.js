// Small helpers for the page. Text only ever goes in as text: nothing here parses markup.

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page lacks #${id}`);
  return /** @type {Kind} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {HTMLElement} button
 * @param {boolean} pressed
 */
export function setPressed(button, pressed) {
  if (button.getAttribute("aria-pressed") !== String(pressed))
    button.setAttribute("aria-pressed", String(pressed));
}

/**
 * Makes `wanted` the children. Those that stay are left in place, and so keep the keyboard's focus.
 * @param {HTMLElement} parent
 * @param {Element[]} wanted
 */
export function setChildren(parent, wanted) {
  const kept = new Set(wanted);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Scrolls a list, and not the page round it, until one of its items shows.
 * @param {HTMLElement} list
 * @param {Element} item
 */
export function scrollWithin(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

/** On a small screen the lists lie below the picture. */
export function revealPicture() {
  scrollTo({ top: 0, behavior: "smooth" });
}

/** @param {string} colour */
export function swatch(colour) {
  const dot = element("span", "swatch");
  dot.style.backgroundColor = colour;
  return dot;
}

/**
 * Gives the canvas a pixel for each of the screen's, and a transform in CSS pixels.
 * @param {CanvasRenderingContext2D} context
 */
export function fitCanvas(context) {
  const { canvas } = context;
  const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return { width, height };
}

/** Tells whether any of some values differs from the last time that it was asked. */
export class Watch {
  /** @type {unknown[] | undefined} */
  #last;

  /** @param {...unknown} values */
  changed(...values) {
    const last = this.#last;
    this.#last = values;
    return last?.length !== values.length || values.some((value, i) => value !== last[i]);
  }
}

/** Simulated time for each turn of a turn-based game. */
const TURN_MS = 1000;

/**
 * @param {number} ms
 * @param {boolean} turnBased
 */
export function formatTime(ms, turnBased) {
  return turnBased ? `turn ${Math.floor(ms / TURN_MS)}` : `${(ms / 1000).toFixed(2)} s`;
}

export const { format: formatScore } = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** @param {{outcome: string}} result */
export function formatOutcome({ outcome }) {
  return String(outcome).replaceAll("_", " ");
}
