// What lies over the picture: the title, the race board, the result, notices and layer switches.

import {
  Watch,
  byId,
  element,
  formatOutcome,
  formatScore,
  setPressed,
  setText,
  swatch,
} from "viewer/dom.js";
import { nameOf, rankRacers } from "viewer/field.js";
import { layersOf } from "viewer/stage.js";
import { LEFT, verdictOf } from "viewer/standings.js";

/**
 * @import {Library} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Result} from "viewer/run.js"
 * @import {Stage} from "viewer/stage.js"
 */

const USUAL_RESULT_KEYS = ["outcome", "success", "time_ms", "score", "reason"];
const NO_BREAK = "\u00a0";

/**
 * The score, and the game's own keys such as the fuel left.
 * @param {Result} result
 */
function details(result) {
  const own = Object.entries(result).filter(([key]) => !USUAL_RESULT_KEYS.includes(key));
  return [["score", result.score], ...own]
    .map(([key, value]) => `${key} ${formatScore(Number(value))}`.replace(/[_ ]/g, NO_BREAK))
    .join(" · ");
}

export class Overlay {
  /** The page's own trouble, such as a refused command. */
  complaint = "";
  #titleWatch = new Watch();
  #boardWatch = new Watch();
  #resultWatch = new Watch();
  #layersWatch = new Watch();
  #library;
  #playback;
  #stage;

  /**
   * @param {Library} library
   * @param {Playback} playback
   * @param {Stage} stage
   */
  constructor(library, playback, stage) {
    this.#library = library;
    this.#playback = playback;
    this.#stage = stage;
  }

  update() {
    const { shown, run } = this.#playback;
    const { offline, listings } = this.#library;
    const notice = this.complaint || shown?.recording.notice || "";
    setText(byId("notice"), notice);
    byId("offline").hidden = !offline;
    byId("empty").hidden = Boolean(run || notice);
    setText(byId("empty"), listings.length ? "Loading…" : "Waiting for a trial to start");
    setPressed(byId("fit"), this.#stage.camera.mode === "fit");
    setPressed(byId("follow"), this.#stage.camera.mode === "follow");
    byId("follow").hidden = !(run?.frames[0]?.focus ?? run?.frames[0]?.view);
    this.#updateTitle();
    this.#updateBoard();
    this.#updateResult();
    this.#updateLayers();
  }

  #updateTitle() {
    const listing = this.#playback.shown?.listing;
    if (!this.#titleWatch.changed(listing?.header)) return;
    if (!listing) {
      for (const id of ["title", "facts"]) setText(byId(id), "");
      document.title = "Syrtis";
      return;
    }
    const { header } = listing;
    const facts = [
      header.game,
      `rules ${header.rules}`,
      `seed ${header.seed}`,
      header.lockstep ? "lockstep" : "real time",
      ...(header.latency_ms ? [`latency ${header.latency_ms} ms`] : []),
    ];
    document.body.classList.toggle("board-game", header.turn_based);
    setText(byId("title"), header.map);
    setText(byId("facts"), facts.join(" · "));
    document.title = `${header.map} · ${nameOf(listing)} · Syrtis`;
  }

  #updateBoard() {
    const { racers, runIndex, time } = this.#playback;
    const places = racers.length > 1 ? rankRacers(racers, runIndex, time) : [];
    const texts = places.flatMap(({ racer, result, toGo }) => [racer, result, toGo]);
    if (!this.#boardWatch.changed(...texts)) return;
    const rows = places.map(({ racer, result, toGo }) =>
      element(
        "li",
        result?.success ? "good" : "bad",
        swatch(racer.colour),
        element("span", "name", racer.name),
        element("span", "outcome", result ? formatOutcome(result) : ""),
        result
          ? element("span", "score", formatScore(result.score))
          : element("span", "score faint", toGo),
      ),
    );
    byId("board").replaceChildren(...rows);
  }

  #updateResult() {
    const { run, time, shown, ownSeat } = this.#playback;
    const results = run && time >= run.end ? run.results : undefined;
    if (!this.#resultWatch.changed(results)) return;
    const verdict = run && results && verdictOf(run, shown?.listing.header.bots ?? [], ownSeat);
    setText(byId("verdict"), verdict?.words ?? "");
    byId("verdict").style.color = verdict?.colour ?? "";
    const cards = (results ?? []).map((result, seat) =>
      element(
        "div",
        result.success ? "good" : "bad",
        element(
          "span",
          "name",
          seat === ownSeat ? "You" : (shown?.listing.header.bots[seat] ?? ""),
        ),
        element("strong", "outcome", formatOutcome(result)),
        element("span", "faint", details(result)),
        element(
          "span",
          "reason",
          ownSeat !== undefined && result.outcome === LEFT ? "" : (result.reason ?? ""),
        ),
      ),
    );
    byId("result").replaceChildren(...cards);
  }

  #updateLayers() {
    const recording = this.#playback.shown?.recording;
    const layers = recording ? layersOf(recording) : [];
    const panel = byId("layers");
    if (this.#layersWatch.changed(...layers)) {
      const buttons = layers.map((layer) => {
        const button = element("button", "chip", layer);
        button.onclick = () => this.#stage.toggle(layer);
        return button;
      });
      panel.replaceChildren(...buttons);
    }
    panel
      .querySelectorAll("button")
      .forEach((button, i) => setPressed(button, this.#stage.shows(layers[i])));
  }
}
