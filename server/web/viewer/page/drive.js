// A person's seat: keys, clicks and typed commands go to the server in order.

import { Watch } from "viewer/dom.js";
import { Guide } from "viewer/guide.js";
import { messageOf, request } from "viewer/library.js";

/**
 * @import {Library} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {KeyBinding} from "viewer/recording.js"
 */

const TICKET_KEY = "seat";
/** No trial has this id, so the server answers without waiting for a change. */
const UNKNOWN_TRIAL = -1;

/** It lasts through a reload, and ends with the tab. A browser may be set to refuse it. */
function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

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
  #guide = new Guide(() => this.#guideQuery);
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
    addEventListener("blur", () => this.#releaseAll(this.#ticket));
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

  get #guideQuery() {
    const game = this.#playback.shown?.listing.header.game ?? "";
    return new URLSearchParams({ game, ticket: this.#ticket });
  }

  sit() {
    return this.#occupy(async () => {
      const body = String(this.#playback.shown?.listing.id ?? "");
      if (!(await this.#guide.introduce())) return "";
      return (await request("drive/sit", { method: "POST", body })).text();
    });
  }

  /** Takes back the seat that the page had before a reload, if the server still holds it. */
  resume() {
    const ticket = tabStorage()?.getItem(TICKET_KEY) ?? "";
    this.#releaseAll(ticket);
    return this.#occupy(async () => ticket);
  }

  /** @param {() => Promise<string>} getTicket gives "" for no seat */
  async #occupy(getTicket) {
    if (this.#engaged) return;
    this.#engaged = true;
    let complaint = "";
    try {
      const ticket = await getTicket();
      // That fails only if the page is going or the server has stopped, which the header says.
      if (ticket) await this.#keepSeat(ticket).catch(() => {});
    } catch (error) {
      complaint = messageOf(error);
    } finally {
      this.#engaged = false;
      this.#ticket = this.refusal = "";
      this.place = undefined;
      this.#held.clear();
      this.#complain(complaint);
    }
  }

  /**
   * Asking after the seat is what tells the server that the page is still here. A reload may break
   * the asking off with an error, so the ticket is forgotten only when the server says so.
   * @param {string} ticket
   */
  async #keepSeat(ticket) {
    tabStorage()?.setItem(TICKET_KEY, ticket);
    for (let trial = UNKNOWN_TRIAL; ;) {
      const seat = await (await request(`drive/seat?ticket=${ticket}&trial=${trial}`)).json();
      if (seat.over) break;
      this.#ticket = ticket;
      ({ trial } = seat);
      if (trial) this.place = seat;
      this.#complain("");
    }
    tabStorage()?.removeItem(TICKET_KEY);
  }

  leave() {
    request(`drive/leave?ticket=${this.#ticket}`, { method: "POST" }).catch((error) =>
      this.#complain(messageOf(error)),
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
    const query = new URLSearchParams({
      ticket: this.#ticket,
      run: String(runIndex),
      t: String(Math.round(time)),
      releases: [...this.#held.values()].map(({ release }) => release ?? "").join(""),
    });
    const options = { method: "POST", body: command };
    const sent = this.#sending.then(() => request(`drive/command?${query}`, options));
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

  /**
   * The server knows the releases from the last command, so this may be repeated after a reload.
   * @param {string} ticket
   */
  #releaseAll(ticket) {
    this.#held.clear();
    if (!ticket) return;
    this.#sending = this.#sending
      .then(() => request(`drive/release?ticket=${ticket}`, { method: "POST" }))
      .catch(() => {});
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
