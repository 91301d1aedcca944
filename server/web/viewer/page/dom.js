// Small helpers for the page. Text only ever goes in as text: nothing here parses markup.

/** @import {Result} from "viewer/run.js" */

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

/** @param {number} score */
export function formatScore(score) {
  return Number(score).toLocaleString("en", { maximumFractionDigits: 3 });
}

/** @param {Result} result */
export function formatOutcome({ outcome }) {
  return String(outcome).replaceAll("_", " ");
}
