// Filtering and sorting the list of trials.

import { Watch, byId, formatOutcome } from "viewer/dom.js";
import { nameOf } from "viewer/field.js";

/**
 * @import {Listing} from "viewer/library.js"
 * @typedef {(a: Listing, b: Listing) => number} Order
 */

const SHOWN_FROM_TRIALS = 6;
/** Among the outcomes, which never hold a space. */
const ANY_FAILURE = "any failure";

const { compare } = new Intl.Collator("en", { numeric: true });

/** @param {Listing} listing */
function describe({ header, file, outcomes }) {
  const facts = [header.game, header.map, `seed ${header.seed}`, file ?? ""];
  return [...header.bots, ...facts, ...outcomes.map(formatOutcome)].join(" ").toLowerCase();
}

/**
 * Live trials come newest first, and then files as they were named.
 * @type {Order}
 */
const asListed = (a, b) =>
  Number(Boolean(a.file)) - Number(Boolean(b.file)) || (a.file ? a.id - b.id : b.id - a.id);

/**
 * @param {HTMLSelectElement} select its first option, which stands for all, stays
 * @param {string[]} values
 * @param {(value: string) => string} [label]
 */
function setChoices(select, values, label = String) {
  const { value, options } = select;
  const wanted = [...new Set([...values, value])].filter(Boolean).sort(compare);
  if (wanted.every((each, i) => each === options[i + 1]?.value)) return;
  select.replaceChildren(options[0], ...wanted.map((each) => new Option(label(each), each)));
  select.value = value;
}

export class Search {
  #form = byId("search", HTMLFormElement);
  #words = byId("filter", HTMLInputElement);
  #outcome = byId("by-outcome", HTMLSelectElement);
  #bot = byId("by-bot", HTMLSelectElement);
  #map = byId("by-map", HTMLSelectElement);
  #order = byId("order", HTMLSelectElement);
  #watch = new Watch();

  constructor() {
    this.#form.onsubmit = (event) => event.preventDefault();
    byId("show-all").onclick = () => this.clear();
  }

  /** Changes whenever the search does. */
  get terms() {
    const fields = [this.#words, this.#outcome, this.#bot, this.#map, this.#order];
    return JSON.stringify(fields.map(({ value }) => value));
  }

  clear() {
    this.#form.reset();
  }

  /** @param {Listing[]} listings */
  #offerChoices(listings) {
    this.#form.hidden = listings.length < SHOWN_FROM_TRIALS;
    if (this.#form.hidden) this.clear();
    const outcomes = listings.flatMap((listing) => listing.outcomes.map(({ outcome }) => outcome));
    setChoices(this.#outcome, [ANY_FAILURE, ...outcomes], (outcome) => formatOutcome({ outcome }));
    setChoices(
      this.#bot,
      listings.flatMap(({ header }) => header.bots),
    );
    setChoices(
      this.#map,
      listings.map(({ header }) => header.map),
    );
  }

  /**
   * The outcomes of the chosen bot, or of all seats.
   * @param {Listing} listing
   */
  #outcomesOf({ header, outcomes }) {
    const bot = this.#bot.value;
    return outcomes.filter(({ seat }) => !bot || header.bots[seat] === bot);
  }

  /**
   * The first run with the outcome that is asked for, if there is one.
   * @param {Listing} listing
   */
  runSought(listing) {
    const sought = this.#outcome.value;
    return this.#outcomesOf(listing).find(({ outcome, success }) =>
      sought === ANY_FAILURE ? !success : outcome === sought,
    )?.first_run;
  }

  /** @returns {Order | undefined} */
  #chosenOrder() {
    const failures = (/** @type {Listing} */ listing) =>
      this.#outcomesOf(listing).reduce((sum, { success, count }) => sum + (success ? 0 : count), 0);
    const score = (/** @type {Listing} */ { header, scores }) =>
      scores?.[Math.max(0, header.bots.indexOf(this.#bot.value))] ?? Number.MAX_VALUE;
    /** @type {Record<string, Order>} */
    const orders = {
      failures: (a, b) => failures(b) - failures(a),
      best: (a, b) => score(a) - score(b),
      worst: (a, b) => score(b) - score(a),
      bot: (a, b) => compare(nameOf(a), nameOf(b)),
      map: (a, b) => compare(a.header.map, b.header.map),
    };
    return orders[this.#order.value];
  }

  /** @param {Listing[]} listings */
  find(listings) {
    if (this.#watch.changed(listings)) this.#offerChoices(listings);
    const words = this.#words.value.toLowerCase().match(/\S+/g) ?? [];
    const [bot, map] = [this.#bot.value, this.#map.value];
    const order = this.#chosenOrder();
    return listings
      .filter(
        (listing) =>
          (!bot || listing.header.bots.includes(bot)) &&
          (!map || listing.header.map === map) &&
          (!this.#outcome.value || this.runSought(listing) !== undefined) &&
          words.every((word) => describe(listing).includes(word)),
      )
      .sort((a, b) => order?.(a, b) || asListed(a, b));
  }
}
