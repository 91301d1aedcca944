// What is being watched, and when: the trial, its ghosts, the run and the time.

import { indexAt } from "viewer/run.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Recording} from "viewer/recording.js"
 * @typedef {{listing: Listing, recording: Recording, name: string, colour: string}} Racer
 */

const COLOURS = [
  "#4fd8ff",
  "#ffd23f",
  "#ff7ad9",
  "#8dff6b",
  "#b69cff",
  "#ffffff",
  "#ff9e4f",
  "#2fe0b5",
];
/** How long a run's result stays before the next run starts. */
const HOLD_MS = 1500;
/** A live picture is this many frames behind, so that there is always one to glide to. */
const LIVE_LAG_FRAMES = 1.4;
const LIVE_SETTLE_MS = 300;
const ARRIVAL_SAMPLES = 12;

/**
 * @param {Listing} a
 * @param {Listing} b
 */
export function canRace(a, b) {
  const [first, second] = [a.header, b.header];
  return (
    a.id !== b.id &&
    !first.turn_based &&
    first.bots.length === 1 &&
    first.game === second.game &&
    first.map_crc32 === second.map_crc32
  );
}

export class Playback {
  /** @type {Racer[]} the trial that is shown, then its ghosts */
  racers = [];
  runIndex = 0;
  time = 0;
  speed = 1;
  playing = true;
  /** Keeping up with a live trial, at whatever speed it goes. */
  atEdge = false;
  /** @type {number | undefined} the seat of a person who drives in the trial that is shown */
  ownSeat;
  /** @type {Map<number, boolean>} ghosts that were switched on or off by hand */
  #chosenGhosts = new Map();
  /** @type {{wall: number, time: number}[]} */
  #arrivals = [];
  #heldMs = 0;
  #library;

  /** @param {Library} library */
  constructor(library) {
    this.#library = library;
  }

  /** @returns {Racer | undefined} */
  get shown() {
    return this.racers[0];
  }

  /** A person drives: show the present, by carrying on the last motion. */
  get foresee() {
    return this.ownSeat !== undefined;
  }

  get run() {
    return this.shown?.recording.runs[this.runIndex];
  }

  /** The end of this run for the slowest racer. */
  get end() {
    return Math.max(
      0,
      ...this.racers.map((racer) => racer.recording.runs[this.runIndex]?.end ?? 0),
    );
  }

  get live() {
    return Boolean(this.shown?.listing.live && !this.shown.recording.complete);
  }

  get finished() {
    const recording = this.shown?.recording;
    if (!recording?.complete || this.runIndex < recording.runs.length - 1) return false;
    return this.time >= this.end && this.#heldMs >= HOLD_MS;
  }

  /** @param {Listing} listing */
  show(listing) {
    const keepsPlace = this.shown && canRace(this.shown.listing, listing) && !listing.live;
    this.#enter(listing);
    if (!keepsPlace) {
      this.goToRun(0);
      this.playing = true;
    }
    this.atEdge = Boolean(listing.live) && !listing.header.lockstep;
  }

  /** @param {Listing} listing */
  #enter(listing) {
    const choice = (/** @type {Listing} */ other) => this.#chosenGhosts.get(other.id);
    const rank = (/** @type {Listing} */ other) =>
      4 * Number(choice(other) ?? 0) +
      2 * Number(other.header.seed === listing.header.seed) +
      Number(other.live ?? 0);
    const ghosts = this.#library.listings
      .filter((other) => canRace(listing, other) && choice(other) !== false)
      .sort((a, b) => rank(b) - rank(a) || b.id - a.id)
      .slice(0, COLOURS.length - 1);
    const field = [listing, ...ghosts.sort((a, b) => a.id - b.id)];
    const nameOf = (/** @type {Listing} */ { header }) => header.bots.join(" v ");
    this.racers = field.map((entry, index) => {
      const shared = field.some((other) => other !== entry && nameOf(other) === nameOf(entry));
      return {
        listing: entry,
        recording: this.#library.recording(entry.id),
        name: shared ? `${nameOf(entry)} #${entry.id}` : nameOf(entry),
        colour: COLOURS[index],
      };
    });
  }

  /** After the library's list has changed. */
  refresh() {
    const { shown } = this;
    const listing = this.#library.listings.find(({ id }) => id === shown?.listing.id);
    if (listing && this.#library.recording(listing.id) === shown?.recording) this.#enter(listing);
    else if (listing || this.finished) this.racers = [];
  }

  /**
   * @param {number} id
   * @param {boolean} racing
   */
  chooseGhost(id, racing) {
    this.#chosenGhosts.set(id, racing);
    this.refresh();
  }

  /** @param {number} index */
  goToRun(index) {
    this.runIndex = Math.max(0, Math.min(index, (this.shown?.recording.runs.length ?? 0) - 1));
    this.#arrivals = [];
    this.seek(0);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(0, Math.min(time, this.end));
    this.#heldMs = 0;
    this.atEdge = false;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const frames = this.run?.frames ?? [];
    const index =
      direction > 0 ? indexAt(frames, this.time) + 1 : indexAt(frames, this.time - 0.01);
    this.playing = false;
    this.seek(frames[index]?.time ?? this.time);
  }

  togglePlaying() {
    const restarts = this.finished;
    if (restarts) this.goToRun(0);
    this.playing = restarts || !this.playing;
    this.atEdge = false;
  }

  goLive() {
    this.goToRun(Infinity);
    this.seek(this.run?.end ?? 0);
    this.playing = this.atEdge = true;
  }

  /**
   * @param {number} wall the page's clock
   * @param {number} elapsedMs
   */
  advance(wall, elapsedMs) {
    const { run, shown } = this;
    if (!this.playing || !run || !shown) return;
    const lastRun = shown.recording.runs.length - 1;
    if (this.atEdge && !run.results && !shown.recording.complete) {
      this.#chase(wall, elapsedMs);
    } else if (this.atEdge && this.runIndex < lastRun - 1 && !this.foresee) {
      this.goLive();
    } else if (
      this.time < this.end &&
      !(this.atEdge && this.runIndex < lastRun && this.time >= run.end)
    ) {
      this.time = Math.min(this.end, this.time + elapsedMs * this.speed);
    } else if (run.results || shown.recording.complete) {
      this.time = Math.min(this.time, this.end);
      this.#heldMs += elapsedMs * this.speed;
      const nextHasBegun = this.atEdge && shown.recording.runs[this.runIndex + 1]?.end > 0;
      if (this.runIndex < lastRun && (this.#heldMs >= HOLD_MS || nextHasBegun)) {
        const { atEdge } = this;
        this.goToRun(this.runIndex + 1);
        this.atEdge = atEdge;
      }
    }
  }

  /**
   * Runs at the pace at which frames arrive, and leans towards where the trial should be by now.
   * @param {number} wall
   * @param {number} elapsedMs
   */
  #chase(wall, elapsedMs) {
    const { frames, end } = this.run ?? { frames: [], end: 0 };
    if (this.shown?.listing.header.turn_based || frames.length < 2) {
      this.time = end;
      return;
    }
    if (this.#arrivals.at(-1)?.time !== end)
      this.#arrivals = [...this.#arrivals.slice(-ARRIVAL_SAMPLES), { wall, time: end }];
    // The first sample may hold all that happened before the page looked.
    const [oldest, newest] = [this.#arrivals[1], this.#arrivals[this.#arrivals.length - 1]];
    const pace =
      oldest && oldest !== newest ? (newest.time - oldest.time) / (newest.wall - oldest.wall) : 1;
    const period = end / (frames.length - 1);
    const lag = this.foresee ? 0 : LIVE_LAG_FRAMES * Math.max(period, elapsedMs * pace);
    const target = end + (wall - newest.wall) * pace - lag;
    const paced = this.time + elapsedMs * pace;
    const leaning = paced + (target - paced) * Math.min(1, elapsedMs / LIVE_SETTLE_MS);
    this.time = Math.min(Math.max(this.time, leaning), end + (this.foresee ? 2 * period : 0));
  }
}
