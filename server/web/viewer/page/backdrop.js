// The shapes that never change, kept as a picture. A pan shifts it and paints only the new edges.

import { createContext, paintShapes } from "viewer/paint.js";

/**
 * @import {Shape} from "viewer/frames.js"
 * @import {Easel} from "viewer/paint.js"
 */

/** While a slow backdrop zooms or turns, it is stretched, and repainted one part in this many. */
const REPAINT_PARTS = 3;
const SLOW_MS = 25;

/**
 * The box of the plane around a box of pixels.
 * @param {DOMMatrix} matrix from the plane to pixels
 * @param {number[]} box x, y, width, height
 */
export function boundsOf(matrix, [left, top, width, height]) {
  const inverse = matrix.inverse();
  const corners = [left, left + width].flatMap((x) =>
    [top, top + height].map((y) => inverse.transformPoint({ x, y })),
  );
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export class Backdrop {
  #picture = createContext(1, 1, { alpha: false });
  #spare = createContext(1, 1, { alpha: false });
  #matrix = new DOMMatrix();
  /** @type {Shape[]} */
  #shapes = [];
  #background = "";
  #restsUntil = 0;
  /** The picture was stretched to fit, and should be painted again soon. */
  stale = false;

  /**
   * Covers the whole canvas. The easel's transform must shift by whole pixels.
   * @param {Easel} easel
   * @param {Shape[]} shapes the same array for as long as they are the same
   * @param {string} background
   */
  paint(easel, shapes, background) {
    const { context } = easel;
    const { width, height } = context.canvas;
    const [matrix, last] = [context.getTransform(), this.#matrix];
    const kept = this.#picture.canvas;
    const same = shapes === this.#shapes && kept.width === width && kept.height === height;
    const shifted = same && matrix.a === last.a && matrix.b === last.b;
    const start = performance.now();
    this.#shapes = shapes;
    this.#background = background;
    this.stale = same && !shifted && start < this.#restsUntil;
    context.resetTransform();
    if (this.stale) {
      context.fillStyle = background;
      context.fillRect(0, 0, width, height);
      context.setTransform(matrix.multiply(last.inverse()));
    } else if (shifted) {
      this.#shift(easel, matrix);
    } else {
      this.#start(matrix, width, height);
      this.#paintBox(easel, [0, 0, width, height]);
    }
    context.drawImage(this.#picture.canvas, 0, 0);
    context.setTransform(matrix);
    const cost = performance.now() - start;
    if (!this.stale && cost > SLOW_MS) this.#restsUntil = start + REPAINT_PARTS * cost;
  }

  /**
   * Makes the spare canvas the picture.
   * @param {DOMMatrix} matrix
   * @param {number} width
   * @param {number} height
   */
  #start(matrix, width, height) {
    [this.#picture, this.#spare] = [this.#spare, this.#picture];
    const { canvas } = this.#picture;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#matrix = matrix;
  }

  /**
   * @param {Easel} easel
   * @param {DOMMatrix} matrix
   */
  #shift(easel, matrix) {
    const { width, height } = this.#picture.canvas;
    const [right, down] = [matrix.e - this.#matrix.e, matrix.f - this.#matrix.f];
    if (!right && !down) return;
    this.#start(matrix, width, height);
    this.#picture.drawImage(this.#spare.canvas, right, down);
    const [across, tall] = [Math.min(Math.abs(right), width), Math.min(Math.abs(down), height)];
    if (across) this.#paintBox(easel, [right > 0 ? 0 : width - across, 0, across, height]);
    if (tall) this.#paintBox(easel, [0, down > 0 ? 0 : height - tall, width, tall]);
  }

  /**
   * @param {Easel} easel
   * @param {[number, number, number, number]} box x, y, width and height, in pixels
   */
  #paintBox({ pixel }, box) {
    const context = this.#picture;
    context.save();
    context.beginPath();
    context.rect(...box);
    context.clip();
    context.fillStyle = this.#background;
    context.fillRect(...box);
    context.setTransform(this.#matrix);
    paintShapes({ context, pixel, bounds: boundsOf(this.#matrix, box) }, this.#shapes);
    context.restore();
  }
}
