// Puts the page together, and repaints it when something has changed.

import { Watch, byId, revealPicture } from "viewer/dom.js";
import { Drive } from "viewer/drive.js";
import { listenToKeys, listenToPointer } from "viewer/input.js";
import { Library, messageOf } from "viewer/library.js";
import { Link } from "viewer/link.js";
import { Messages } from "viewer/messages.js";
import { Overlay } from "viewer/overlay.js";
import { Playback } from "viewer/playback.js";
import { Plots } from "viewer/plots.js";
import { RunList } from "viewer/runs.js";
import { SeatBar } from "viewer/seat.js";
import { Stage } from "viewer/stage.js";
import { Standings } from "viewer/standings.js";
import { Transport } from "viewer/transport.js";
import { TrialList } from "viewer/trials.js";

/** @import {Listing} from "viewer/library.js" */

/** A stage that is this much longer than what the player's camera shows starts by following. */
const FOLLOW_FROM_RATIO = 4;
/** A page that was in the background takes up where it was. */
const ELAPSED_LIMIT_MS = 250;
const INPUT_EVENTS = ["click", "input", "change", "keydown", "pointermove", "wheel", "resize"];

class Page {
  #dirty = true;
  #library = new Library(() => (this.#dirty = true));
  #playback = new Playback(this.#library);
  #stage = new Stage(byId("picture", HTMLCanvasElement));
  #overlay = new Overlay(this.#library, this.#playback, this.#stage);
  #transport = new Transport(this.#playback);
  #drive = new Drive(this.#library, this.#playback, (text) => this.#complain(text));
  #seatBar = new SeatBar(this.#library, this.#playback, this.#drive);
  #standings = new Standings(this.#playback);
  #parts = [
    this.#transport,
    new TrialList(this.#library, this.#playback, (listing, run) => this.#pick(listing, run)),
    new RunList(this.#playback),
    new Plots(this.#playback),
    new Messages(this.#playback),
  ];
  #link = new Link(this.#library, this.#playback, this.#stage);
  #sessionWatch = new Watch();
  #listWatch = new Watch();
  #mapWatch = new Watch();
  #rovesWatch = new Watch();
  #momentWatch = new Watch();
  #newestSeen = 0;
  #lastWall = 0;

  start() {
    listenToPointer(this.#stage, this.#drive);
    listenToKeys(this.#playback, this.#transport, this.#drive);
    for (const type of INPUT_EVENTS) addEventListener(type, () => (this.#dirty = true));
    addEventListener("pointerdown", () => this.#link.clearAddress());
    for (const type of ["keydown", "wheel"])
      addEventListener(type, ({ defaultPrevented: taken }) => taken && this.#link.clearAddress());
    new ResizeObserver(() => (this.#dirty = true)).observe(byId("picture"));

    const embedded = [...document.scripts].filter(({ className }) => className === "recording");
    if (embedded.length) this.#library.openEmbedded(embedded);
    else void Promise.all([this.#library.followServer(), this.#drive.resume()]);
    this.#onFrame(0);
  }

  /** @param {string} complaint */
  #complain(complaint) {
    this.#overlay.complaint = complaint;
    this.#dirty = true;
  }

  /**
   * @param {Listing} listing
   * @param {number} [run] the one that was searched for
   */
  #pick(listing, run) {
    this.#playback.show(listing);
    if (run !== undefined) {
      this.#playback.pauseAt(run, 0);
      this.#playback.playing = true;
    }
    this.#noteChoice("");
    revealPicture();
  }

  /** @param {string} complaint */
  #noteChoice(complaint) {
    this.#complain(complaint);
    this.#newestSeen = this.#library.listings.at(-1)?.id ?? 0;
  }

  /** Left alone, the page goes on to each new trial, as a screen in a hall should. */
  #chooseTrial() {
    const playback = this.#playback;
    const { listings, session } = this.#library;
    if (this.#sessionWatch.changed(session)) {
      playback.clear();
      this.#complain("");
      this.#newestSeen = 0;
    }
    if (this.#listWatch.changed(listings)) playback.refresh();
    const { shown, finished, playing, ownSeat } = playback;
    const movesOn = finished && playing && !this.#drive.seated && ownSeat === undefined;
    const isFresh = (/** @type {Listing} */ { id, file }) =>
      id > this.#newestSeen && !file && id !== shown?.listing.id;
    let next;
    if (!shown) next = playback.live ?? listings.findLast(isFresh) ?? listings[0];
    else if (movesOn) next = listings.findLast(isFresh);
    const complaint = this.#link.follow();
    if (next && complaint !== "") {
      playback.racers = [];
      playback.show(next);
    }
    if (next || complaint !== undefined) this.#noteChoice(complaint ?? "");
  }

  #chooseCamera() {
    const { shown, run, foresee } = this.#playback;
    const frame = run?.frames[0];
    if (!shown || !frame) return;
    // Steering is easier while the picture stands still.
    const roves = Boolean(frame.view) && !foresee;
    const newMap = this.#mapWatch.changed(shown.listing.header.map_crc32);
    if (this.#rovesWatch.changed(roves) || newMap) {
      const [left, bottom, right, top] = shown.recording.setting.stage;
      const shownAcross = 2 * (frame.focus?.numbers[2] ?? Infinity);
      const follows = Math.max(right - left, top - bottom) > FOLLOW_FROM_RATIO * shownAcross;
      this.#stage.camera.setMode(follows || roves ? "follow" : "fit", !newMap);
    }
    this.#link.restoreCamera();
  }

  /** @param {number} wall */
  #onFrame(wall) {
    requestAnimationFrame((next) => this.#onFrame(next));
    const elapsedMs = Math.min(wall - this.#lastWall, ELAPSED_LIMIT_MS);
    this.#lastWall = wall;
    try {
      this.#update(wall, elapsedMs);
    } catch (error) {
      this.#overlay.complaint = `This recording cannot be shown: ${messageOf(error)}`;
      byId("notice").textContent = this.#overlay.complaint;
    }
  }

  /**
   * @param {number} wall
   * @param {number} elapsedMs
   */
  #update(wall, elapsedMs) {
    const playback = this.#playback;
    this.#chooseTrial();
    playback.advance(wall, elapsedMs);
    const moved = this.#momentWatch.changed(playback.run, playback.time, playback.finished);
    if (moved || this.#dirty || this.#stage.unsettled) {
      this.#dirty = false;
      this.#drive.update();
      this.#seatBar.update();
      this.#chooseCamera();
      this.#standings.update();
      this.#overlay.update();
      this.#stage.camera.setInsets(this.#standings.insets);
      this.#stage.paint(playback, elapsedMs);
      for (const part of this.#parts) part.update(wall);
    }
    this.#stage.prepare();
  }
}

new Page().start();
