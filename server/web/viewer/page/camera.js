// From the game's plane (y up) to the screen's CSS pixels.

import { wrapDegrees } from "viewer/frames.js";

const EASE_MS = 90;
const MARGIN = 0.96;
const ZOOM_OUT_LIMIT = 0.2;
const ZOOM_IN_LIMIT = 1e6;

export class Camera {
  x = 0;
  y = 0;
  /** Pixels for each of the game's units. */
  scale = 1;
  /** The direction of the game's plane that points up, in degrees. */
  up = 90;
  width = 1;
  height = 1;
  /** @type {"fit" | "follow" | "free"} */
  mode = "fit";
  #fittingScale = 1;
  #insets = { top: 0, bottom: 0 };
  #followZoom = 1;
  /** How much of the way from the last mode's view is still to go. */
  #easing = 0;

  get matrix() {
    return new DOMMatrix()
      .translate(this.width / 2, this.height / 2)
      .scale(this.scale, -this.scale)
      .rotate(90 - this.up)
      .translate(-this.x, -this.y);
  }

  get moving() {
    return this.#easing > 0;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  toPlane(x, y) {
    return this.matrix.inverse().transformPoint({ x, y });
  }

  /**
   * @param {"fit" | "follow"} mode
   * @param {boolean} [eased]
   */
  setMode(mode, eased = true) {
    this.mode = mode;
    this.#followZoom = 1;
    this.#easing = Number(eased);
  }

  /** The mode and its numbers, in terms that hold on a screen of another size. */
  describe() {
    const span = Math.min(this.width, this.height) / this.scale;
    const numbers = { fit: [], follow: [this.#followZoom], free: [span, this.x, this.y, this.up] };
    return [this.mode, ...numbers[this.mode].map((number) => Number(number.toPrecision(7)))];
  }

  /** @param {string[]} description as describe() gave it; nonsense changes nothing */
  restore([mode, ...words]) {
    const [size, x, y, up] = words.map(Number);
    const sized = size > 1 / ZOOM_IN_LIMIT && size < ZOOM_IN_LIMIT ** 2;
    if (mode === "fit" || mode === "follow") this.setMode(mode, false);
    if (mode === "follow" && sized) this.#followZoom = size;
    if (mode !== "free" || !sized || ![x, y, up].every(Number.isFinite)) return;
    Object.assign(this, { mode, x, y, up, scale: Math.min(this.width, this.height) / size });
    this.#easing = 0;
  }

  /**
   * Pixels at the top and the bottom that a followed view is kept out of.
   * @param {{top: number, bottom: number}} insets
   */
  setInsets(insets) {
    if (insets.bottom !== this.#insets.bottom && this.mode === "follow") this.#easing = 1;
    this.#insets = insets;
  }

  /**
   * @param {number} right in pixels, that the picture moves
   * @param {number} down
   */
  pan(right, down) {
    ({ x: this.x, y: this.y } = this.toPlane(this.width / 2 - right, this.height / 2 - down));
    this.mode = "free";
    this.#easing = 0;
  }

  /**
   * Keeps the point of the screen still, unless the camera follows.
   * @param {number} factor
   * @param {number} [x]
   * @param {number} [y]
   */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = (this.scale * factor) / this.#fittingScale;
    if (factor < 1 ? zoom < ZOOM_OUT_LIMIT : zoom > ZOOM_IN_LIMIT) return;
    this.scale *= factor;
    if (this.mode === "follow") this.#followZoom *= factor;
    else this.pan((x - this.width / 2) * (1 - factor), (y - this.height / 2) * (1 - factor));
  }

  /**
   * @param {number[]} stage left, bottom, right, top
   * @param {number[] | undefined} focus x, y, reach, up
   * @param {number} elapsedMs
   * @param {number[]} [view] a box to follow, in place of the focus
   */
  update(stage, focus, elapsedMs, view) {
    const [left, bottom, right, top] = stage;
    this.#fittingScale =
      MARGIN * Math.min(this.width / (right - left), this.height / (top - bottom));
    if (this.mode === "free") return;
    let goal = { x: (left + right) / 2, y: (bottom + top) / 2, scale: this.#fittingScale, up: 90 };
    if (this.mode === "follow" && view) goal = this.#framing(view);
    else if (this.mode === "follow" && focus) goal = this.#following(stage, focus);
    const easing = this.#easing > 0.001 ? this.#easing * Math.exp(-elapsedMs / EASE_MS) : 0;
    const kept = easing && easing / this.#easing;
    this.#easing = easing;
    this.x = goal.x + (this.x - goal.x) * kept;
    this.y = goal.y + (this.y - goal.y) * kept;
    this.scale = goal.scale * (this.scale / goal.scale) ** kept;
    this.up = goal.up + wrapDegrees(this.up - goal.up) * kept;
  }

  /** @param {number[]} view */
  #framing([left, bottom, right, top]) {
    const [above, below] = [this.#insets.top, this.#insets.bottom].map((inset) =>
      Math.min(inset, this.height / 3),
    );
    const fitting = Math.min(
      this.width / (right - left),
      (this.height - above - below) / (top - bottom),
    );
    const scale = this.#followZoom * fitting;
    return {
      x: (left + right) / 2,
      y: (bottom + top + (above - below) / scale) / 2,
      scale,
      up: 90,
    };
  }

  /**
   * An upright camera stops at the stage's edges, unless the player goes beyond them.
   * @param {number[]} stage
   * @param {number[]} focus
   */
  #following([left, bottom, right, top], [x, y, reach, up]) {
    const usual = Math.min(this.width, this.height) / (2 * reach);
    const scale = this.#followZoom * Math.max(this.#fittingScale, reach > 0 ? usual : 0);
    /** @type {(place: number, low: number, high: number, pixels: number) => number} */
    const within = (place, low, high, pixels) => {
      const half = (MARGIN * pixels) / (2 * scale);
      const inner = Math.min(half, (high - low) / 2);
      const stopped = Math.max(low + inner, Math.min(place, high - inner));
      return Math.max(place - half, Math.min(stopped, place + half));
    };
    if (Math.abs(up - 90) > 1e-6) return { x, y, scale, up };
    return {
      x: within(x, left, right, this.width),
      y: within(y, bottom, top, this.height),
      scale,
      up,
    };
  }
}
