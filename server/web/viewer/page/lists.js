// The lists of trials and of runs.

import {
  Watch,
  byId,
  element,
  formatOutcome,
  formatScore,
  setPressed,
  swatch,
} from "viewer/dom.js";
import { canRace } from "viewer/playback.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Result} from "viewer/run.js"
 */

const FILTER_FROM_TRIALS = 12;
const SHOWN_TRIAL_LIMIT = 300;
const GRID_FROM_RUNS = 13;

/** @param {Listing} listing */
function describe({ header, file }) {
  return [...header.bots, header.game, header.map, `seed ${header.seed}`, file ?? ""].join(" ");
}

export class TrialList {
  #list = byId("trials");
  #filter = byId("filter", HTMLInputElement);
  #watch = new Watch();
  #library;
  #playback;
  #onPick;

  /**
   * @param {Library} library
   * @param {Playback} playback
   * @param {(listing: Listing) => void} onPick
   */
  constructor(library, playback, onPick) {
    this.#library = library;
    this.#playback = playback;
    this.#onPick = onPick;
  }

  update() {
    const { listings } = this.#library;
    if (!this.#watch.changed(listings, this.#playback.racers, this.#filter.value)) return;
    this.#filter.hidden = listings.length < FILTER_FROM_TRIALS;
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    const found = listings.filter((listing) =>
      words.every((word) => describe(listing).toLowerCase().includes(word)),
    );
    const ordered = [
      ...found.filter(({ file }) => !file).reverse(),
      ...found.filter(({ file }) => file),
    ];
    const rows = ordered.slice(0, SHOWN_TRIAL_LIMIT).map((listing) => this.#row(listing));
    if (found.length > rows.length)
      rows.push(element("li", "faint", `${found.length - rows.length} more: use the filter`));
    this.#list.replaceChildren(...rows);
  }

  /** @param {Listing} listing */
  #row(listing) {
    const { header, scores, live, id } = listing;
    const { shown, racers } = this.#playback;
    const racer = racers.find((entry) => entry.listing.id === id);
    const standing = scores?.map(formatScore).join(" : ") ?? (live ? "live" : "cut short");
    const button = element(
      "button",
      "trial",
      element("span", "name", header.bots.join(" v ")),
      element("span", live ? "score live" : "score", standing),
      element("span", "detail", `#${id} · ${header.map} · seed ${header.seed}`),
    );
    button.title = listing.file ?? "";
    button.onclick = () => this.#onPick(listing);
    setPressed(button, Boolean(racer) && racer === shown);
    const row = element("li", "", button);
    if (shown && canRace(shown.listing, listing)) {
      const ghost = element("button", "ghost", swatch(racer?.colour ?? "transparent"));
      ghost.title = ghost.ariaLabel = "Race as a ghost";
      ghost.onclick = () => this.#playback.chooseGhost(id, !racer);
      setPressed(ghost, Boolean(racer));
      row.append(ghost);
    }
    return row;
  }
}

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
      button.onclick = () => this.#playback.goToRun(index);
      this.#buttons.push(this.#list.appendChild(button));
    }
    for (let results; (results = runs[this.#settled]?.results);) this.#settle(results);
    const current = this.#buttons[runIndex];
    if (this.#currentWatch.changed(current) && current) {
      this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      current.setAttribute("aria-current", "true");
      current.scrollIntoView({ block: "nearest" });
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
