// Dims the ground that no revealing shape has covered yet.

import { Watch } from "viewer/dom.js";
import { createContext, paintImage, trace } from "viewer/paint.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Frame, Shape} from "viewer/frames.js"
 * @import {Easel} from "viewer/paint.js"
 * @import {Recording} from "viewer/recording.js"
 * @import {Run} from "viewer/run.js"
 */

const MASK_PIXELS = 512;
const DIMMING = 0.52;
/** How much of the dimming goes from ground that was seen in the runs just before. */
const REMEMBERED_SHARE = 0.55;
const REMEMBERED_RUNS = 8;
const CHECKPOINT_LIMIT = 48;

/** @param {Frame} frame */
function newShapes({ shapes, origins }) {
  return shapes.filter((shape, i) => shape !== origins[i]);
}

/** The fog of one run. It keeps copies along the way, so that a seek repaints little. */
export class Fog {
  /** Opaque where this run has seen. Painting over is several times quicker than erasing. */
  #mask;
  /** The dimming when the run starts, and as it is now. */
  #start;
  #dimming;
  /** How many of the run's frames the mask has taken in. */
  #taken = 0;
  /** @type {HTMLCanvasElement[]} the nth has taken n * spacing frames */
  #checkpoints = [];
  #spacing = 512;
  #dimmingWatch = new Watch();
  #cell;
  #stage;

  /**
   * @param {Recording} recording
   * @param {Run} run
   */
  constructor(recording, run) {
    this.run = run;
    this.#stage = recording.setting.stage;
    const [left, bottom, right, top] = this.#stage;
    this.#cell = Math.max(right - left, top - bottom) / MASK_PIXELS;
    const cells = (/** @type {number} */ length) => Math.max(1, Math.round(length / this.#cell));
    const [width, height] = [cells(right - left), cells(top - bottom)];
    this.#mask = createContext(width, height);
    const remembered = createContext(width, height);
    const index = recording.runs.indexOf(run);
    for (const earlier of recording.runs.slice(Math.max(0, index - REMEMBERED_RUNS), index))
      this.#cover(remembered, earlier.frames.flatMap(newShapes));
    this.#dimming = createContext(width, height);
    this.#start = createContext(width, height);
    this.#start.fillStyle = recording.setting.background;
    this.#start.globalAlpha = DIMMING;
    this.#start.fillRect(0, 0, width, height);
    this.#start.globalCompositeOperation = "destination-out";
    this.#start.globalAlpha = REMEMBERED_SHARE;
    this.#start.drawImage(remembered.canvas, 0, 0);
    this.#cover(this.#mask, recording.backdrop ?? []);
    this.#keepCheckpoint();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Shape[]} shapes
   */
  #cover(context, shapes) {
    const scale = 1 / this.#cell;
    const bottom = context.canvas.height + this.#stage[1] * scale;
    context.setTransform(scale, 0, 0, -scale, -this.#stage[0] * scale, bottom);
    context.fillStyle = "#000000";
    for (const shape of shapes.filter(({ look }) => look.reveals)) {
      context.beginPath();
      trace(context, shape, 0);
      context.fill();
    }
    context.resetTransform();
  }

  #keepCheckpoint() {
    const { canvas } = this.#mask;
    const copy = createContext(canvas.width, canvas.height);
    copy.drawImage(canvas, 0, 0);
    this.#checkpoints.push(copy.canvas);
    if (this.#checkpoints.length <= CHECKPOINT_LIMIT) return;
    this.#checkpoints = this.#checkpoints.filter((_, i) => i % 2 === 0);
    this.#spacing *= 2;
  }

  /** @param {number} count */
  #take(count) {
    const nearest = Math.min(Math.floor(count / this.#spacing), this.#checkpoints.length - 1);
    if (count < this.#taken || nearest * this.#spacing > this.#taken) {
      this.#mask.globalCompositeOperation = "copy";
      this.#mask.drawImage(this.#checkpoints[nearest], 0, 0);
      this.#mask.globalCompositeOperation = "source-over";
      this.#taken = nearest * this.#spacing;
    }
    while (this.#taken < count) {
      const nextCheckpoint = this.#checkpoints.length * this.#spacing;
      const end = Math.min(count, nextCheckpoint);
      this.#cover(this.#mask, this.run.frames.slice(this.#taken, end).flatMap(newShapes));
      this.#taken = end;
      if (end === nextCheckpoint) this.#keepCheckpoint();
    }
  }

  /** Makes one more checkpoint if there is one to make, so that no first seek has to wait. */
  prepare() {
    const next = this.#checkpoints.length * this.#spacing;
    if (next <= this.run.frames.length) this.#take(next);
  }

  /**
   * @param {Easel} easel
   * @param {number} time
   */
  paint(easel, time) {
    const count = indexAt(this.run.frames, time) + 1;
    if (this.#dimmingWatch.changed(count)) {
      this.#take(count);
      this.#dimming.globalCompositeOperation = "copy";
      this.#dimming.drawImage(this.#start.canvas, 0, 0);
      this.#dimming.globalCompositeOperation = "destination-out";
      this.#dimming.drawImage(this.#mask.canvas, 0, 0);
    }
    paintImage(easel, this.#dimming.canvas, this.#stage[0], this.#stage[1], this.#cell);
  }
}
