// One run of a recording: its frames, messages and drawings, each in order of time.

import { SceneDecoder, glide, ofKind } from "viewer/frames.js";

/**
 * @import {EncodedScene, Frame, Look, Shape} from "viewer/frames.js"
 * @typedef {{time: number, seat: number, text: string, sent: boolean}} Message
 * @typedef {{time: number, name: string, colour?: string, seat?: number}} Mark
 * @typedef {{time: number, texts: string[]}} Drawing the `D` messages of one reply
 * @typedef {{outcome: string, success: boolean, time_ms: number, score: number, reason?: string}}
 *   Result
 * @typedef {{look: Look, least: number, most: number, points: {time: number, value: number}[]}}
 *   Series
 */

/**
 * The index of the last item at or before `time`, or -1.
 * @param {{time: number}[]} items
 * @param {number} time
 */
export function indexAt(items, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {string} text */
export function isDrawing(text) {
  return /^\s*D\s/.test(text);
}

/** What one seat's bot has drawn. */
class Sketchbook {
  /** @type {Drawing[]} */
  sketches = [];
  /** @type {Drawing[]} */
  heatMaps = [];
  replying = false;

  /** @param {Message} message */
  add({ time, text }) {
    if (/^\s*D\s+heat\s/.test(text)) {
      this.heatMaps.push({ time, texts: [text] });
    } else if (this.replying) {
      this.sketches.at(-1)?.texts.push(text);
    } else {
      this.sketches.push({ time, texts: [text] });
      this.replying = true;
    }
  }
}

export class Run {
  /** @type {Message[]} */
  messages = [];
  /** @type {Sketchbook[]} */
  sketchbooks = [];
  /** @type {Result[] | undefined} one for each seat */
  results;
  /** @type {Message | undefined} the newest message that asked for a reply */
  prompt;
  /** The time of the last frame, or of the results. */
  end = 0;
  /** @type {{time: number, scene: EncodedScene}[]} Decoding waits until a run is shown. */
  #encoded = [];
  /** @type {Mark[]} */
  #marks = [];
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Map<string, Series>} */
  #series = new Map();
  #decoder;

  /** @param {Look[]} looks */
  constructor(looks) {
    this.#decoder = new SceneDecoder(looks);
  }

  /**
   * @param {number} time
   * @param {EncodedScene} scene
   */
  addFrame(time, scene) {
    this.#encoded.push({ time, scene });
    this.end = Math.max(this.end, time);
  }

  /**
   * @param {Message} message
   * @param {boolean} prompt
   */
  addMessage(message, prompt) {
    this.messages.push(message);
    const sketchbook = (this.sketchbooks[message.seat] ??= new Sketchbook());
    if (prompt) [this.prompt, sketchbook.replying] = [message, false];
    else if (!message.sent && isDrawing(message.text)) sketchbook.add(message);
  }

  /** @param {Mark} mark */
  addMark(mark) {
    this.#marks.push(mark);
  }

  #decode() {
    for (const { time, scene } of this.#encoded.splice(0)) {
      const frame = this.#decoder.decode(scene, time);
      this.#frames.push(frame);
      for (const gauge of ofKind(frame.shapes, "gauge")) this.#plot(time, gauge);
      for (const {
        look,
        text,
        numbers: [seat],
      } of ofKind(frame.shapes, "mark"))
        this.addMark({ time, name: text, colour: look.fill, seat: seat < 0 ? undefined : seat });
    }
  }

  /**
   * @param {number} time
   * @param {Shape} gauge
   */
  #plot(time, { look, numbers: [value, least, most] }) {
    const name = String(look.name);
    const series = this.#series.get(name) ?? { look, least, most, points: [] };
    this.#series.set(name, series);
    series.least = Math.min(series.least, least, value);
    series.most = Math.max(series.most, most, value);
    series.points.push({ time, value });
  }

  get frames() {
    if (this.#encoded.length) this.#decode();
    return this.#frames;
  }

  /** From messages and from frames, in no order. */
  get marks() {
    if (this.#encoded.length) this.#decode();
    return this.#marks;
  }

  /** Each gauge through the run, by name. */
  get series() {
    if (this.#encoded.length) this.#decode();
    return this.#series;
  }

  /**
   * @param {number} time
   * @param {number} leap the furthest that a shape glides; 0 for no gliding
   * @param {boolean} foresee carry the motion on past the last frame
   */
  shapesAt(time, leap, foresee) {
    const frames = this.frames;
    const index = Math.max(0, indexAt(frames, time));
    const first = foresee && index === frames.length - 1 ? index - 1 : index;
    const [from, to] = [frames[first], frames[first + 1]];
    if (leap && from && to && from.time < to.time && time > from.time)
      return glide(from, to, time, leap);
    return frames[index]?.shapes ?? [];
  }
}
