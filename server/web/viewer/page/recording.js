// A trial as its lines arrive, from a file or from the live server alike.

import { SceneDecoder } from "viewer/frames.js";
import { Run } from "viewer/run.js";

/**
 * @import {EncodedScene, Look, Shape} from "viewer/frames.js"
 * @import {Result} from "viewer/run.js"
 * @typedef {{game: string, map: string, map_crc32: string, rules: string, seed: string,
 *   lockstep: boolean, turn_based: boolean, latency_ms: number, runs: number, bots: string[]}}
 *   Header
 * @typedef {{key: string, label: string, press: string, release: string}} KeyBinding
 * @typedef {{stage: number[], background: string, keys: KeyBinding[],
 *   events: Record<string, string>}} Setting
 * @typedef {Partial<Header & Setting & {format: string, backdrop: EncodedScene, run: number,
 *   t: number, frame: EncodedScene, to: number, from: number, prompt: boolean, text: string,
 *   results: Result[], scores: number[], omitted: string}>} Line
 */

/** Of the stage's longer side: a body that moves further between two frames has jumped. */
const LEAP_SHARE = 0.4;

export class Recording {
  /** @type {Header | undefined} */
  header;
  /** @type {Setting} */
  setting = { stage: [-1, -1, 1, 1], background: "#000000", keys: [], events: {} };
  /** @type {Look[]} */
  looks = [];
  /** @type {Shape[] | undefined} */
  backdrop;
  /** @type {Run[]} */
  runs = [];
  /** @type {number[] | undefined} */
  scores;
  /** No more lines will come. */
  complete = false;
  /** What the viewer should know: why it stops early, or what is left out. */
  notice = "";
  hasHeat = false;
  hasSketches = false;
  #unfinished = "";
  #decoder = new TextDecoder();
  #lineNumber = 0;

  /** The furthest that a shape glides between two frames. */
  get leap() {
    const [left, bottom, right, top] = this.setting.stage;
    return this.header?.turn_based ? 0 : LEAP_SHARE * Math.max(right - left, top - bottom);
  }

  /** @param {Uint8Array} bytes cut anywhere */
  receive(bytes) {
    const lines = this.#decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) {
      this.#lineNumber++;
      try {
        this.#take(JSON.parse(line));
      } catch (cause) {
        throw new Error(`Line ${this.#lineNumber} of this recording is damaged.`, { cause });
      }
    }
  }

  /** @param {string} [failure] */
  finish(failure) {
    this.complete = true;
    if (!this.scores) this.notice = failure ?? "This recording is cut short.";
  }

  /** @param {Line} line */
  #take(line) {
    if (line.t !== undefined) this.#takeTimed(line, line.t, this.runs[this.runs.length - 1]);
    else if (line.run) this.runs.push(new Run(this.looks));
    else if (line.format) this.header = /** @type {Header} */ (line);
    else if (line.stage) this.setting = /** @type {Setting} */ (line);
    else if (line.scores) this.scores = line.scores;
    else if (line.omitted) this.notice = "The bot drew so much that later drawings are left out.";
    else if (line.backdrop) {
      this.looks.push(...(line.backdrop.looks ?? []));
      this.backdrop = new SceneDecoder(this.looks).decode(line.backdrop, 0).shapes;
    }
  }

  /**
   * @param {Line} line
   * @param {number} time
   * @param {Run} run
   */
  #takeTimed(line, time, run) {
    const seat = line.to ?? line.from;
    if (line.frame) {
      this.looks.push(...(line.frame.looks ?? []));
      run.addFrame(time, line.frame);
    } else if (line.results) {
      run.results = line.results;
      run.end = Math.max(run.end, time);
    } else if (seat !== undefined) {
      const message = { time, seat, text: String(line.text), sent: line.to !== undefined };
      run.addMessage(message, Boolean(line.prompt));
      const { sketches, heatMaps } = run.sketchbooks[seat];
      this.hasHeat ||= heatMaps.length > 0;
      this.hasSketches ||= sketches.length > 0;
      if (message.sent && !line.prompt) {
        const [token] = message.text.split(" ", 1);
        const { events } = this.setting;
        if (Object.hasOwn(events, token)) run.addMark({ time, name: events[token] });
      }
    }
  }
}
