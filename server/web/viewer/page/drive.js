// A person's seat: keys, clicks and typed commands go to the server in order.

import { Watch } from "viewer/dom.js";
import { Guide } from "viewer/guide.js";
import { messageOf, request } from "viewer/library.js";

/**
 * @import {Library} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {KeyBinding} from "viewer/recording.js"
 */

export class Drive {
  /** @type {{trial: number, seat: number, role?: string} | undefined} once the trial has started */
  place;
  /** Why the last command was refused. It stays until one is taken. */
  refusal = "";
  /** The secret of the seat, while there is one. */
  #ticket = "";
  /** From asking for a seat until leaving it. */
  #engaged = false;
  /** @type {Map<string, KeyBinding>} by KeyboardEvent.code, which Shift does not change */
  #held = new Map();
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve();
  #guide = new Guide();
  #runWatch = new Watch();
  #library;
  #playback;
  #complain;

  /**
   * @param {Library} library
   * @param {Playback} playback
   * @param {(complaint: string) => void} complain also told "" when anything has changed
   */
  constructor(library, playback, complain) {
    this.#library = library;
    this.#playback = playback;
    this.#complain = complain;
    addEventListener("blur", () => [...this.#held.keys()].forEach((code) => this.release(code)));
    addEventListener("pagehide", () => this.leave());
  }

  get seated() {
    return Boolean(this.#ticket);
  }

  /** The person's own trial, once it is listed. */
  get listing() {
    return this.#library.listings.find(({ id }) => id === this.place?.trial);
  }

  /** Whether the trial on screen takes this person's commands. */
  get driving() {
    return Boolean(this.place) && this.place?.trial === this.#playback.shown?.listing.id;
  }

  /** Whether the screen shows the present of the person's game, and no earlier run or turn. */
  get atPresent() {
    const { runIndex, newestRun, atEdge } = this.#playback;
    return this.driving && runIndex === newestRun && atEdge;
  }

  /** Asking after the seat is also what tells the server that the page is still here. */
  async sit() {
    if (this.#engaged) return;
    this.#engaged = true;
    let complaint = "";
    try {
      const shown = this.#playback.shown?.listing;
      if (!(await this.#guide.introduce(shown?.header.game ?? ""))) return;
      const body = String(shown?.id ?? "");
      this.#ticket = await (await request("drive/sit", { method: "POST", body })).text();
      for (;;) {
        this.#complain("");
        const url = `drive/seat?ticket=${this.#ticket}&trial=${this.place?.trial ?? 0}`;
        const seat = await (await request(url)).json();
        if (seat.over) break;
        if (seat.trial) this.place = seat;
      }
    } catch (error) {
      // Firefox breaks off the asking before it says that the page is going.
      this.leave();
      complaint = messageOf(error);
    } finally {
      this.#engaged = false;
      this.#ticket = this.refusal = "";
      this.place = undefined;
      this.#held.clear();
      this.#complain(complaint);
    }
  }

  /** This is sent even if the page is closing.  */
  leave() {
    if (!this.#ticket) return;
    request(`drive/leave?ticket=${this.#ticket}`, { method: "POST", keepalive: true }).catch(
      (error) => this.#complain(messageOf(error)),
    );
  }

  /**
   * Gives whether the command was taken. It goes with the position on screen, and the server
   * refuses a move that was meant for another.
   * @param {string} command
   */
  async send(command) {
    if (!this.driving) return false;
    const { runIndex, time } = this.#playback;
    const url = `drive/command?ticket=${this.#ticket}&run=${runIndex}&t=${Math.round(time)}`;
    const sent = this.#sending.then(() => request(url, { method: "POST", body: command }));
    const refusal = sent.then(() => "", messageOf);
    this.#sending = refusal;
    this.refusal = await refusal;
    this.#complain("");
    return !this.refusal;
  }

  /**
   * Gives whether the key is the game's.
   * @param {{key: string, code: string}} event
   */
  press({ key, code }) {
    const keys = this.driving ? this.#playback.shown?.recording.setting.keys : undefined;
    const binding = keys?.find((each) => each.key.toLowerCase() === key.toLowerCase());
    if (binding && !this.#held.has(code)) {
      this.#held.set(code, binding);
      void this.send(binding.press);
    }
    return Boolean(binding);
  }

  /** @param {string} code */
  release(code) {
    const binding = this.#held.get(code);
    this.#held.delete(code);
    if (!binding?.release) return;
    // Left and right may share a release: a hand that rolls from one to the other keeps the other.
    const sharing = [...this.#held.values()].findLast(({ release }) => release === binding.release);
    void this.send(sharing?.press ?? binding.release);
  }

  /** Each run starts with its controls at rest, though the keys may still be down. */
  #pressHeldKeys() {
    const { length } = this.#playback.shown?.recording.runs.filter(({ end }) => end > 0) ?? [];
    if (!this.#runWatch.changed(length)) return;
    for (const { press, release } of this.#held.values()) if (release) void this.send(press);
  }

  update() {
    const playback = this.#playback;
    const { place, listing } = this;
    if (place && listing && !playback.ownSeats.has(listing.id)) {
      playback.ownSeats.set(listing.id, place.seat);
      playback.goLive(listing);
    }
    playback.foresee = this.driving;
    if (this.driving) this.#pressHeldKeys();
  }
}
