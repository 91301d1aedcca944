// What is being watched, and when: the trial, its ghosts, the run and the time.

import { canRace, gatherField } from "viewer/field.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Racer} from "viewer/field.js"
 */

/** How long a run's result stays before the next run starts. */
const HOLD_MS = 1500;
/** A live picture is this many frames behind, so that there is always one to glide to. */
const LIVE_LAG_FRAMES = 1.4;
const LIVE_SETTLE_MS = 300;
const ARRIVAL_SAMPLES = 12;

export class Playback {
  /** @type {Racer[]} the trial that is shown, then its ghosts */
  racers = [];
  runIndex = 0;
  time = 0;
  speed = 1;
  playing = true;
  /** Keeping up with a live trial, at whatever speed it goes. */
  atEdge = false;
  /** A person drives in the trial that is shown: show the present, by carrying on the last motion. */
  foresee = false;
  /** @type {Map<number, number>} the person's seat in each trial that they have played */
  ownSeats = new Map();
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

  get ownSeat() {
    return this.ownSeats.get(this.shown?.listing.id ?? 0);
  }

  get newestRun() {
    return (this.shown?.recording.runs.length ?? 0) - 1;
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

  /** The trial that Live leads to: the one that is shown if it is live, or else the newest. */
  get live() {
    const { shown } = this;
    if (shown?.listing.live && !shown.recording.complete) return shown.listing;
    if (this.#library.offline) return undefined;
    return this.#library.listings.findLast(({ id, live }) => live && id !== shown?.listing.id);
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
    this.racers = gatherField(this.#library, listing, this.#chosenGhosts);
  }

  /**
   * Pauses at a moment, which may still be on its way.
   * @param {number} runIndex
   * @param {number} time
   */
  pauseAt(runIndex, time) {
    this.seek(0);
    Object.assign(this, { runIndex, time, playing: false });
  }

  /** For another command's trials. */
  clear() {
    this.racers = [];
    this.ownSeats.clear();
    this.#chosenGhosts.clear();
    this.goToRun(0);
  }

  /** After the library's list has changed. A trial that has left the list stays on show. */
  refresh() {
    const listing = this.#library.listings.find(({ id }) => id === this.shown?.listing.id);
    if (listing) this.#enter(listing);
  }

  /** @param {[number, boolean][]} choices whether each of these trials is to race */
  chooseGhosts(choices) {
    for (const [id, racing] of choices) this.#chosenGhosts.set(id, racing);
    this.refresh();
  }

  /** @param {number} index */
  goToRun(index) {
    this.runIndex = Math.max(0, Math.min(index, this.newestRun));
    this.#arrivals = [];
    this.seek(this.foresee && this.runIndex === this.newestRun ? Infinity : 0);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(0, Math.min(time, this.end));
    this.#heldMs = 0;
    this.atEdge = false;
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const { time, runIndex } = this;
    const nearest = this.racers.flatMap(({ recording }) => {
      const frames = recording.runs[runIndex]?.frames ?? [];
      const index = direction > 0 ? indexAt(frames, time) + 1 : indexAt(frames, time - 0.01);
      return frames[index]?.time ?? [];
    });
    this.playing = false;
    if (nearest.length) this.seek(direction > 0 ? Math.min(...nearest) : Math.max(...nearest));
  }

  togglePlaying() {
    const restarts = this.finished;
    if (restarts) this.goToRun(0);
    this.playing = restarts || !this.playing;
    this.atEdge = false;
  }

  /** @param {Listing | undefined} listing */
  goLive(listing = this.live) {
    if (listing) this.#enter(listing);
    this.goToRun(Infinity);
    this.seek(this.run?.end ?? 0);
    this.playing = this.atEdge = true;
  }

  /**
   * @param {number} wall the page's clock
   * @param {number} elapsedMs
   */
  advance(wall, elapsedMs) {
    this.#keepWithinRecordings();
    const { run, shown, runIndex, newestRun } = this;
    if (!run || !shown) return;
    // Whoever comes back to the present of their own game is playing again.
    if (this.foresee && runIndex === newestRun && this.time >= run.end)
      this.playing = this.atEdge = true;
    if (!this.playing) return;
    const over = Boolean(run.results) || shown.recording.complete;
    const turnBased = shown.listing.header.turn_based;
    if (this.atEdge && turnBased) this.time = run.end;
    if (this.atEdge && !over) {
      if (!turnBased) this.#chase(wall, elapsedMs);
    } else if (this.atEdge && runIndex < newestRun - 1 && this.ownSeat === undefined) {
      this.goLive(shown.listing);
    } else if (this.time < (this.atEdge && runIndex < newestRun ? run.end : this.end)) {
      this.time = Math.min(this.end, this.time + elapsedMs * this.speed);
    } else if (over) {
      this.time = Math.min(this.time, this.end);
      this.#holdResult(elapsedMs, turnBased || shown.recording.complete);
    }
  }

  /** A link may name a moment that turns out not to exist. */
  #keepWithinRecordings() {
    if (!this.shown || !this.racers.every(({ recording }) => recording.complete)) return;
    this.runIndex = Math.max(0, Math.min(this.runIndex, this.newestRun));
    this.time = Math.min(this.time, this.end);
  }

  /**
   * @param {number} elapsedMs
   * @param {boolean} canWait nothing is lost while the next run waits
   */
  #holdResult(elapsedMs, canWait) {
    const { atEdge, runIndex } = this;
    this.#heldMs += elapsedMs * this.speed;
    if (runIndex === this.newestRun || (atEdge && canWait && this.ownSeat !== undefined)) return;
    const nextHasBegun = atEdge && Number(this.shown?.recording.runs[runIndex + 1].end) > 0;
    if (this.#heldMs < HOLD_MS && !nextHasBegun) return;
    this.goToRun(runIndex + 1);
    this.atEdge = atEdge;
  }

  /**
   * Runs at the pace at which frames arrive, and leans towards where the trial should be by now.
   * @param {number} wall
   * @param {number} elapsedMs
   */
  #chase(wall, elapsedMs) {
    const { frames, end } = this.run ?? { frames: [], end: 0 };
    if (frames.length < 2) {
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
