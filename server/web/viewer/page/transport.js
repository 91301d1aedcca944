// The bar under the picture: play, step, speed and the timeline with its events.

import {
  Watch,
  byId,
  element,
  formatOutcome,
  formatTime,
  setPressed,
  setText,
} from "viewer/dom.js";
import { verdictOf } from "viewer/standings.js";

/** @import {Playback} from "viewer/playback.js" */

/** Events closer together than one of this many parts of the timeline share a mark. */
const MARK_PLACES = 200;

export class Transport {
  #slider = byId("timeline", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #marksWatch = new Watch();
  #playback;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    byId("play").onclick = () => playback.togglePlaying();
    byId("step-back").onclick = () => playback.step(-1);
    byId("step-on").onclick = () => playback.step(1);
    byId("run-back").onclick = () => playback.goToRun(playback.runIndex - 1);
    byId("run-on").onclick = () => playback.goToRun(playback.runIndex + 1);
    byId("live").onclick = () => playback.goLive();
    this.#speed.onchange = () => {
      this.shiftSpeed(0);
      this.#speed.blur();
    };
    this.#slider.oninput = () => this.#scrubTo(this.#slider.valueAsNumber);
  }

  /** @param {number} time */
  #scrubTo(time) {
    this.#playback.playing = false;
    this.#playback.seek(time);
  }

  /** @param {number} places along the list of speeds */
  shiftSpeed(places) {
    const speed = this.#speed;
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + places, speed.length - 1));

    this.#playback.speed = Number(speed.value);
    this.#playback.atEdge = false;
  }

  update() {
    const { shown, run, runIndex, time, end, playing, finished, live, atEdge } = this.#playback;
    const turnBased = Boolean(shown?.listing.header.turn_based);
    setPressed(byId("play"), playing && !finished);
    setPressed(byId("live"), atEdge && live === shown?.listing);
    byId("live").hidden = !live;
    this.#slider.max = String(end);
    this.#slider.value = String(time);
    this.#slider.style.setProperty("--played", `${end ? (100 * Math.min(time, end)) / end : 0}%`);
    setText(byId("clock"), formatTime(Math.min(time, end), turnBased));
    setText(byId("length"), `of ${formatTime(end, turnBased).replace("turn ", "")}`);
    setText(byId("run-number"), shown ? `Run ${runIndex + 1} of ${shown.listing.header.runs}` : "");
    if (this.#marksWatch.changed(run, run?.marks.length, run?.results, end)) this.#placeMarks();
  }

  #placeMarks() {
    const { run, end, shown } = this.#playback;
    const names = shown?.listing.header.bots ?? [];
    const marks = (run?.marks ?? []).map(({ time, name, colour, seat }) =>
      seat === undefined
        ? { time, name, colour, style: "mark" }
        : { time, name: `${names[seat]}: ${name}`, colour, style: "mark of-seat" },
    );
    const [result] = run?.results ?? [];
    if (run && result) {
      const { words = formatOutcome(result), colour } = verdictOf(run, names) ?? {};
      marks.push({
        time: run.end,
        name: words,
        colour,
        style: result.success ? "mark good" : "mark bad",
      });
    }
    const places = new Map(
      marks.map((mark) => [`${Math.round((MARK_PLACES * mark.time) / end)} ${mark.colour}`, mark]),
    );
    const buttons = [...places.values()].map(({ time, name, colour, style }) => {
      const button = element("button", style);
      const when = formatTime(time, Boolean(shown?.listing.header.turn_based));
      button.title = button.ariaLabel = `${name} at ${when}`;
      button.style.backgroundColor = colour ?? "";
      button.style.left = `${(100 * time) / (end || 1)}%`;
      button.onclick = () => this.#scrubTo(time);
      return button;
    });
    byId("marks").replaceChildren(...buttons);
  }
}
