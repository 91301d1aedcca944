// The whole view as the fragment of an address: #trial=2&run=5&t=50&ghosts=1&hide=vision&camera=fit

import { byId, setText } from "viewer/dom.js";
import { canRace } from "viewer/field.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Stage} from "viewer/stage.js"
 */

const TOAST_MS = 3000;

/**
 * Each command numbers its trials afresh, so a link also holds this hash (FNV-1a) of what was played.
 * @param {Listing} listing
 */
function keyOf({ header: { game, map_crc32, rules, seed, bots } }) {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode([game, map_crc32, rules, seed, ...bots].join("\n")))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(36);
}

/** @param {string | null} text */
function items(text) {
  return text?.split(",").filter(Boolean) ?? [];
}

/** @param {string | null} text */
function finite(text) {
  return Number.isFinite(Number(text)) ? Number(text) : 0;
}

export class Link {
  /** @type {URLSearchParams | undefined} until the list of trials has come */
  #pending;
  /** @type {string[]} until the trial has a picture */
  #camera = [];
  #toastTimer = 0;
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
    byId("link").onclick = () => void this.#copy();
    addEventListener("hashchange", () => this.#readAddress());
    this.#readAddress();
  }

  #readAddress() {
    if (location.hash) this.#pending = new URLSearchParams(location.hash.slice(1));
  }

  /** For when the person changes the view: a browser ignores a link that is its address already. */
  clearAddress() {
    if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  }

  async #copy() {
    const { shown, racers, runIndex, time, end } = this.#playback;
    if (!shown) return this.#say("There is no trial to link to yet.");
    const parts = new URLSearchParams({
      trial: String(shown.listing.id),
      run: String(runIndex + 1),
      t: String(Math.ceil(Math.min(time, end)) / 1000),
      ghosts: racers
        .slice(1)
        .map(({ listing }) => listing.id)
        .join(),
      hide: this.#stage.hiddenLayers.join(),
      camera: this.#stage.camera.describe().join(),
      key: keyOf(shown.listing),
    });
    history.replaceState(null, "", `#${String(parts).replaceAll("%2C", ",")}`);
    try {
      await navigator.clipboard.writeText(location.href);
      this.#say("Link copied");
    } catch {
      this.#say("The browser did not allow copying. The link is in the address bar.");
    }
  }

  /** @param {string} words */
  #say(words) {
    setText(byId("toast"), words);
    clearTimeout(this.#toastTimer);
    this.#toastTimer = window.setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
  }

  /**
   * Goes where a new link points. Gives nothing if there is none, "" once it has gone there, or
   * what is wrong with the link.
   */
  follow() {
    const link = this.#pending;
    if (!link || !this.#library.session) return undefined;
    this.#pending = undefined;
    const [id, key] = [link.get("trial"), link.get("key")];
    const alike = this.#library.listings.filter((listing) => !key || keyOf(listing) === key);
    const listing = alike.find((each) => String(each.id) === id) ?? (key ? alike[0] : undefined);
    if (!listing) return "The link names no trial that this page has.";
    this.#playback.show(listing);
    // Under other numbers, the ghosts that it names would be other trials.
    if (link.has("ghosts") && String(listing.id) === id) {
      const others = this.#library.listings.filter((other) => canRace(listing, other));
      const named = new Set(items(link.get("ghosts")).map(Number));
      this.#playback.chooseGhosts(others.map((other) => [other.id, named.has(other.id)]));
    }
    if (link.has("hide")) this.#stage.hiddenLayers = items(link.get("hide"));
    this.#camera = items(link.get("camera"));
    if (link.has("run") || link.has("t")) {
      const run = Math.max(1, Math.floor(finite(link.get("run"))));
      this.#playback.pauseAt(run - 1, Math.max(0, Math.round(1000 * finite(link.get("t")))));
      this.#playback.playing = !link.has("t");
    }
    return "";
  }

  /** Once the page has chosen its own camera for the trial. */
  restoreCamera() {
    this.#stage.camera.restore(this.#camera.splice(0));
  }
}
