// Which trials race as ghosts beside the one that is shown, in which colours, and who leads.

import { indexAt } from "viewer/run.js";

/**
 * @import {Library, Listing} from "viewer/library.js"
 * @import {Recording} from "viewer/recording.js"
 * @typedef {{listing: Listing, recording: Recording, name: string, colour: string}} Racer
 */

/** The gauge that scene.h names for this. */
const TO_GO = "to go";
const COLOURS = [
  "#4fd8ff",
  "#ffd23f",
  "#ff7ad9",
  "#8dff6b",
  "#b69cff",
  "#ffffff",
  "#ff9e4f",
  "#2fe0b5",
];

/**
 * @param {Listing} a
 * @param {Listing} b
 */
export function canRace(a, b) {
  const [first, second] = [a.header, b.header];
  return (
    a.id !== b.id &&
    !first.turn_based &&
    first.bots.length === 1 &&
    first.game === second.game &&
    first.map_crc32 === second.map_crc32
  );
}

/** @param {Listing} listing */
export function nameOf({ header }) {
  return header.bots.join(" v ");
}

/**
 * A bot's colour follows from its place in the whole list, so it is the same in every race and for
 * everyone who opens a link. Where two racers have one colour, the later takes a spare.
 * @param {Listing[]} racing in order of id
 * @param {Listing[]} listings
 */
function chooseColours(racing, listings) {
  const bots = [...new Set([...listings, ...racing].map(nameOf))];
  const wanted = racing.map((listing) => COLOURS[bots.indexOf(nameOf(listing)) % COLOURS.length]);
  const spare = COLOURS.filter((colour) => !wanted.includes(colour));
  return wanted.map((colour, i) => (wanted.indexOf(colour) === i ? colour : String(spare.pop())));
}

/**
 * The shown trial, then its ghosts.
 * @param {Library} library
 * @param {Listing} shown
 * @param {Map<number, boolean>} choices ghosts that were switched on or off by hand
 * @returns {Racer[]}
 */
export function gatherField(library, shown, choices) {
  const rank = (/** @type {Listing} */ other) =>
    4 * Number(choices.get(other.id) ?? 0) +
    2 * Number(other.header.seed === shown.header.seed) +
    Number(other.live ?? 0);
  const ghosts = library.listings
    .filter((other) => canRace(shown, other) && choices.get(other.id) !== false)
    .sort((a, b) => rank(b) - rank(a) || b.id - a.id)
    .slice(0, COLOURS.length - 1);
  const racing = [shown, ...ghosts].sort((a, b) => a.id - b.id);
  const colours = chooseColours(racing, library.listings);
  return [shown, ...racing.filter((listing) => listing !== shown)].map((listing) => {
    const name = nameOf(listing);
    const shared = racing.some((other) => other !== listing && nameOf(other) === name);
    return {
      listing,
      recording: library.recording(listing.id),
      name: shared ? `${name} #${listing.id}` : name,
      colour: colours[racing.indexOf(listing)],
    };
  });
}

/**
 * Those who have succeeded come first, by score; then those still racing, by how far they have to
 * go; then those who have failed.
 * @param {Racer[]} racers
 * @param {number} runIndex
 * @param {number} time
 */
export function rankRacers(racers, runIndex, time) {
  const places = racers.map((racer) => {
    const run = racer.recording.runs[runIndex];
    const result = run && time >= run.end ? run.results?.[0] : undefined;
    const { points = [], look } = run?.series.get(TO_GO) ?? {};
    const left = points[Math.max(0, indexAt(points, time))]?.value;
    return {
      racer,
      result,
      toGo: result || left === undefined ? "" : `${Math.round(left)} ${look?.unit} to go`,
      group: !result ? 1 : result.success ? 0 : 2,
      measure: result?.score ?? left ?? Number.MAX_VALUE,
    };
  });
  return places.sort(
    (a, b) => a.group - b.group || a.measure - b.measure || a.racer.listing.id - b.racer.listing.id,
  );
}
