// The list of trials.

import {
  Watch,
  byId,
  element,
  formatOutcome,
  formatScore,
  scrollWithin,
  setChildren,
  setPressed,
  setText,
  swatch,
} from "viewer/dom.js";
import { canRace, nameOf } from "viewer/field.js";
import { Search } from "viewer/search.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Playback} from "viewer/playback.js"
 */

/** Further rows are added as the list is scrolled to its end. */
const ROWS_AT_ONCE = 60;

/**
 * "4 home, 1 crater", or "win : loss" for two seats.
 * @param {Listing} listing
 */
function outcomeParts({ header, outcomes }) {
  const ordered = outcomes.toSorted((a, b) => a.seat - b.seat);
  return ordered.flatMap((counted, i) => {
    const words = `${header.runs > 1 ? `${counted.count} ` : ""}${formatOutcome(counted)}`;
    const gap = !i ? "" : ordered[i - 1].seat === counted.seat ? ", " : " : ";
    return [gap, element("span", counted.success ? "outcome good" : "outcome bad", words)];
  });
}

/** @param {Listing} listing */
function standingOf({ scores, live, unread }) {
  return scores?.map(formatScore).join(" : ") ?? (live ? "live" : unread ? "…" : "cut short");
}

class Row {
  button = element("button", "trial");
  dot = swatch("");
  ghost = element("button", "ghost", this.dot);
  item = element("li", "", this.button);
  #watch = new Watch();

  /**
   * @param {Listing} listing
   * @param {Playback} playback
   */
  update(listing, playback) {
    const { header, live, id } = listing;
    const { shown, racers } = playback;
    const racer = racers.find((entry) => entry.listing.id === id);
    if (this.#watch.changed(standingOf(listing), JSON.stringify(listing.outcomes)))
      this.button.replaceChildren(
        element("span", "name", nameOf(listing)),
        element("span", live ? "score live" : "score", standingOf(listing)),
        element("span", "detail", `#${id} · ${header.map} · seed ${header.seed}`),
        element("span", "outcomes", ...outcomeParts(listing)),
      );
    this.button.title = listing.file ?? "";
    this.item.style.setProperty("--racer", racer?.colour ?? "transparent");
    setPressed(this.button, Boolean(racer) && racer === shown);
    this.ghost.title = this.ghost.ariaLabel = "Race as a ghost";
    this.ghost.onclick = () => playback.chooseGhosts([[id, !racer]]);
    setPressed(this.ghost, Boolean(racer));
    setChildren(this.item, [
      this.button,
      ...(shown && canRace(shown.listing, listing) ? [this.ghost] : []),
    ]);
  }
}

export class TrialList {
  #list = byId("trials");
  #search = new Search();
  /** @type {Map<number, Row>} */
  #rows = new Map();
  #rowLimit = ROWS_AT_ONCE;
  #watch = new Watch();
  #termsWatch = new Watch();
  #sessionWatch = new Watch();
  #shownWatch = new Watch();
  #library;
  #playback;
  #onPick;

  /**
   * @param {Library} library
   * @param {Playback} playback
   * @param {(listing: Listing, run?: number) => void} onPick
   */
  constructor(library, playback, onPick) {
    this.#library = library;
    this.#playback = playback;
    this.#onPick = onPick;
    this.#list.onscroll = () => {
      const { scrollTop, clientHeight, scrollHeight } = this.#list;
      if (scrollTop + 2 * clientHeight < scrollHeight || this.#rows.size < this.#rowLimit) return;
      this.#rowLimit += ROWS_AT_ONCE;
      this.update();
    };
  }

  update() {
    const { listings, session } = this.#library;
    const { racers, shown } = this.#playback;
    if (this.#sessionWatch.changed(session)) {
      this.#search.clear();
      this.#rows.clear();
    }
    const { terms } = this.#search;
    if (this.#termsWatch.changed(terms)) [this.#rowLimit, this.#list.scrollTop] = [ROWS_AT_ONCE, 0];
    if (!this.#watch.changed(listings, racers, terms, this.#rowLimit)) return;
    const found = this.#search.find(listings);
    const shownPlace = found.findIndex(({ id }) => id === shown?.listing.id);
    const reveals = this.#shownWatch.changed(shown?.recording) && shownPlace >= 0;
    if (reveals) this.#rowLimit = Math.max(this.#rowLimit, shownPlace + 2);
    this.#fill(found.slice(0, this.#rowLimit));
    if (reveals) scrollWithin(this.#list, this.#list.children[shownPlace]);
    const all = listings.length;
    setText(
      byId("trial-count"),
      found.length < all ? `${found.length} of ${all}` : String(all || ""),
    );
    byId("no-match").hidden = found.length > 0 || !all;
  }

  /** @param {Listing[]} listings */
  #fill(listings) {
    this.#rows = new Map(
      listings.map((listing) => {
        const row = this.#rows.get(listing.id) ?? new Row();
        row.update(listing, this.#playback);
        row.button.onclick = () => this.#onPick(listing, this.#search.runSought(listing));
        return [listing.id, row];
      }),
    );
    setChildren(
      this.#list,
      [...this.#rows.values()].map(({ item }) => item),
    );
  }
}
