// A person's seat: keys, clicks and typed commands go to the server in order.

import { Watch, byId, element, setText } from "viewer/dom.js";
import { messageOf, request } from "viewer/library.js";

/**
 * @import {Library} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {KeyBinding} from "viewer/recording.js"
 */

const KEY_CAPS = new Map([
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  [" ", "space"],
]);

export class Drive {
  /** The secret of the seat, while there is one. */
  #ticket = "";
  /** @type {{trial: number, seat: number} | undefined} once the trial has started */
  #place;
  #shownTrial = 0;
  /** @type {Map<string, KeyBinding>} by KeyboardEvent.code, which Shift does not change */
  #held = new Map();
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve();
  #keysWatch = new Watch();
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
    byId("drive").onclick = () => (this.#ticket ? this.#post("leave", "") : void this.#sit());
    const box = byId("command", HTMLInputElement);
    box.onkeydown = ({ key }) => {
      if (key === "Escape") box.blur();
      if (key !== "Enter" || !box.value.trim()) return;
      this.send(box.value.trim().replace(/;?$/, ";"));
      box.value = "";
    };
    addEventListener("blur", () => [...this.#held.keys()].forEach((code) => this.release(code)));
  }

  get seated() {
    return Boolean(this.#ticket);
  }

  /** Whether the trial on screen takes this person's commands. */
  get driving() {
    return Boolean(this.#place) && this.#place?.trial === this.#playback.shown?.listing.id;
  }

  /** Asking after the seat is also what tells the server that the page is still here. */
  async #sit() {
    // Or the space bar, which may be one of the game's keys, would press it again.
    byId("drive").blur();
    try {
      const body = String(this.#playback.shown?.listing.id ?? "");
      this.#ticket = await (await request("drive/sit", { method: "POST", body })).text();
      this.#complain("");
      for (;;) {
        const url = `drive/seat?ticket=${this.#ticket}&trial=${this.#place?.trial ?? 0}`;
        const seat = await (await request(url)).json();
        if (seat.over) break;
        if (seat.trial) this.#place = seat;
        this.#complain("");
      }
      this.#leave("");
    } catch (error) {
      this.#leave(messageOf(error));
    }
  }

  /** @param {string} complaint */
  #leave(complaint) {
    this.#ticket = "";
    this.#place = undefined;
    this.#held.clear();
    this.#playback.ownSeat = undefined;
    this.#complain(complaint);
  }

  /**
   * @param {string} action
   * @param {string} body
   */
  #post(action, body) {
    const url = `drive/${action}?ticket=${this.#ticket}`;
    this.#sending = this.#sending
      .then(() => request(url, { method: "POST", body }))
      .catch((error) => this.#complain(messageOf(error)));
  }

  /** @param {string} command */
  send(command) {
    if (this.driving) this.#post("command", command);
  }

  /** A shape of an earlier frame may name a move that is no longer legal. */
  get takesClicks() {
    const { run, time, shown, atEdge } = this.#playback;
    const newest = run && run === shown?.recording.runs.at(-1) && (atEdge || time >= run.end);
    return this.driving && Boolean(newest);
  }

  /**
   * Gives whether the key is the game's.
   * @param {KeyboardEvent} event
   */
  press({ key, code }) {
    const keys = this.driving ? this.#playback.shown?.recording.setting.keys : undefined;
    const binding = keys?.find((each) => each.key.toLowerCase() === key.toLowerCase());
    if (binding && !this.#held.has(code)) {
      this.#held.set(code, binding);
      this.send(binding.press);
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
    this.send(sharing?.press ?? binding.release);
  }

  /** Each run starts with its controls at rest, though the keys may still be down. */
  #pressHeldKeys() {
    const { length } = this.#playback.shown?.recording.runs.filter(({ end }) => end > 0) ?? [];
    if (!this.#runWatch.changed(length)) return;
    for (const { press, release } of this.#held.values()) if (release) this.send(press);
  }

  update() {
    const listing = this.#library.listings.find(({ id }) => id === this.#place?.trial);
    if (listing && listing.id !== this.#shownTrial) {
      this.#shownTrial = listing.id;
      this.#playback.show(listing);
      this.#playback.atEdge = true;
    }
    this.#playback.ownSeat = this.driving ? this.#place?.seat : undefined;
    if (this.driving) this.#pressHeldKeys();
    byId("drive").hidden = !this.#library.canDrive || this.#library.offline;
    setText(byId("drive"), this.seated ? "Leave the seat" : "Drive");
    byId("seat").hidden = !this.seated;
    byId("command").hidden = !this.driving;
    const twoSeats = (listing?.header.bots.length ?? 0) > 1;
    const where = twoSeats ? `You have seat ${this.#place?.seat}` : "You are playing";
    setText(byId("seat-state"), this.#place ? where : "Waiting for an opponent to connect…");
    const keys = this.driving ? this.#playback.shown?.recording.setting.keys : undefined;
    if (!this.#keysWatch.changed(keys)) return;
    const legend = (keys ?? []).map(({ key, label }) =>
      element("span", "key", element("kbd", "", KEY_CAPS.get(key) ?? key), label),
    );
    byId("keys").replaceChildren(...(keys?.length === 0 ? ["Click to move"] : legend));
  }
}
