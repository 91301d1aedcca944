// The list of the shown trial's runs.

import {
  Watch,
  byId,
  element,
  formatOutcome,
  formatScore,
  revealPicture,
  scrollWithin,
} from "viewer/dom.js";

/**
 * @import {Playback} from "viewer/playback.js"
 * @import {Result} from "viewer/run.js"
 */

const GRID_FROM_RUNS = 13;

export class RunList {
  #list = byId("runs");
  #recordingWatch = new Watch();
  #currentWatch = new Watch();
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** The buttons before this one show their runs' results. */
  #settled = 0;
  #playback;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
  }

  update() {
    const { shown, runIndex } = this.#playback;
    const runs = shown?.recording.runs ?? [];
    if (this.#recordingWatch.changed(shown?.recording)) {
      this.#list.replaceChildren();
      this.#list.classList.toggle("grid", (shown?.listing.header.runs ?? 0) >= GRID_FROM_RUNS);
      this.#buttons = [];
      this.#settled = 0;
    }
    for (let index = this.#buttons.length; index < runs.length; index++) {
      const button = element("button", "run", element("span", "number", String(index + 1)));
      button.onclick = () => {
        this.#playback.goToRun(index);
        revealPicture();
      };
      this.#buttons.push(this.#list.appendChild(button));
    }
    for (let results; (results = runs[this.#settled]?.results);) this.#settle(results);
    const current = this.#buttons[runIndex];
    if (this.#currentWatch.changed(current) && current) {
      this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      current.setAttribute("aria-current", "true");
      scrollWithin(this.#list, current);
    }
  }

  /** @param {Result[]} results */
  #settle(results) {
    const button = this.#buttons[this.#settled++];
    const outcome = results.map(formatOutcome).join(" : ");
    const score = results.map((result) => formatScore(result.score)).join(" : ");
    button.classList.add(results[0].success ? "good" : "bad");
    button.title = `Run ${this.#settled}: ${outcome}, score ${score}`;
    button.append(element("span", "outcome", outcome), element("span", "score", score));
  }
}
