// The Drive button, and the bar that tells a seated person where they stand and takes their input.

import { Watch, byId, element, formatOutcome, setText } from "viewer/dom.js";
import { keyCap } from "viewer/guide.js";

/**
 * @import {Drive} from "viewer/drive.js"
 * @import {Library} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {KeyBinding} from "viewer/recording.js"
 */

/** @param {string} words */
function asSentence(words) {
  return words.replace(/^./, (first) => first.toUpperCase()).replace(/([^.])$/, "$1.");
}

export class SeatBar {
  #box = byId("command", HTMLInputElement);
  #moveOn = byId("move-on");
  #keysWatch = new Watch();
  #library;
  #playback;
  #drive;

  /**
   * @param {Library} library
   * @param {Playback} playback
   * @param {Drive} drive
   */
  constructor(library, playback, drive) {
    this.#library = library;
    this.#playback = playback;
    this.#drive = drive;
    byId("drive").onclick = ({ detail: clicks }) => {
      // Or the space bar, which may be one of the game's keys, would press it again.
      byId("drive").blur();
      if (clicks > 1) return;
      if (drive.seated) drive.leave();
      else void drive.sit();
    };
    this.#moveOn.onclick = () => {
      drive.refusal = "";
      playback.goLive(drive.listing);
    };
    this.#box.onkeydown = ({ key, repeat }) => {
      if (key === "Escape") this.#box.blur();
      if (key === "Enter" && !repeat) void this.#enter();
    };
  }

  /** A refused command comes back, selected, to be corrected or typed over. */
  async #enter() {
    const typed = this.#box.value.trim();
    this.#box.value = "";
    if (!typed && !this.#moveOn.hidden) this.#moveOn.click();
    if (!typed || (await this.#drive.send(typed)) || this.#box.value) return;
    this.#box.value = typed;
    this.#box.select();
  }

  /** The result of the run on screen, while the person has yet to go on to the next. */
  get #heldResult() {
    const { run, atEdge, ownSeat } = this.#playback;
    return this.#drive.driving && atEdge ? run?.results?.[ownSeat ?? 0] : undefined;
  }

  get #state() {
    const { place, atPresent } = this.#drive;
    const { shown, run, runIndex } = this.#playback;
    if (!place) return "Waiting for an opponent to connect…";
    const held = this.#heldResult;
    if (held) return `Run ${runIndex + 1}: ${formatOutcome(held)}.`;
    if (!atPresent) return "You are looking back.";
    const role = place.role ? `You are ${place.role}. ` : "";
    if (shown?.listing.header.turn_based)
      return (
        role + (run?.prompt?.seat === place.seat ? "Your turn." : "Waiting for your opponent…")
      );
    const last = shown?.recording.runs[runIndex - 1]?.results?.[place.seat];
    return (role || "You are playing. ") + (last ? `Run ${runIndex}: ${formatOutcome(last)}.` : "");
  }

  /**
   * It can be held down on a screen that has no keyboard.
   * @param {KeyBinding} binding
   */
  #keyButton(binding) {
    const button = element("button", "key", keyCap(binding), binding.label);
    const code = `pointer ${binding.key}`;
    button.tabIndex = -1;
    button.onpointerdown = ({ pointerId }) => {
      // The bar changes its height with its messages, which must not let go of the key.
      button.setPointerCapture(pointerId);
      this.#drive.press({ key: binding.key, code });
    };
    button.onlostpointercapture = () => this.#drive.release(code);
    button.oncontextmenu = (event) => event.preventDefault();
    return button;
  }

  update() {
    const { seated, driving, place, atPresent, refusal } = this.#drive;
    const { shown } = this.#playback;
    byId("drive").hidden = !this.#library.canDrive || this.#library.offline;
    setText(byId("drive"), seated ? "Leave the seat" : "Drive");
    byId("seat").hidden = !seated;
    setText(byId("seat-state"), seated ? this.#state : "");
    setText(byId("refusal"), asSentence(refusal));
    this.#moveOn.hidden = !place || atPresent;
    setText(this.#moveOn, this.#heldResult ? "Next run" : "Back to the game");
    this.#box.hidden = !driving;
    if (!seated) this.#box.value = "";
    const turnBased = shown?.listing.header.turn_based;
    this.#box.placeholder = turnBased ? "Click a move, or type it" : "Type a command";
    const keys = driving ? shown?.recording.setting.keys : undefined;
    if (this.#keysWatch.changed(keys))
      byId("keys").replaceChildren(...(keys ?? []).map((binding) => this.#keyButton(binding)));
  }
}
