// Ratings over time: each version is a step, from when it was sent until the next one was.

import { element, swatch } from "viewer/dom.js";
import { formatMoment, name, showList } from "season/parts.js";

/** @import {History, Season} from "season/api.js" */

const COLOURS = [
  "#e8683a",
  "#3b8fd9",
  "#2ea36b",
  "#b267d6",
  "#d4a017",
  "#e0599b",
  "#19a7b0",
  "#8a8f99",
];
const GRID_STEPS = [10, 20, 50, 100, 200, 500, 1000, 2000];
const GRID_LINES = 6;
const MINUTE_MS = 60000;
/** In per cent of the picture, which so fits any size without being drawn again. */
const PLOT = { left: 11, right: 100, top: 4, bottom: 88 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes numbers are per cent
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes))
    made.setAttribute(key, typeof value === "number" ? `${value}%` : value);
  made.textContent = text;
  return made;
}

/** @typedef {{x: (ms: number) => number, y: (rating: number) => number}} Scales */

/**
 * @param {History} history
 * @param {string} colour
 * @param {Scales} scales
 * @param {boolean} detailed
 */
function drawSteps({ team, versions }, colour, { x, y }, detailed) {
  return versions.flatMap(({ version, sent_ms, rating, low, high }, i) => {
    const next = versions[i + 1];
    const [x1, x2] = [x(sent_ms), next ? x(next.sent_ms) : PLOT.right];
    const pen = { stroke: colour, "stroke-width": "2.5", "stroke-linecap": "round" };
    const dot = shape("circle", { cx: x1, cy: y(rating), r: "4", fill: colour });
    dot.append(shape("title", {}, `${team}, version ${version}: ${Math.round(rating)}`));
    const band = { x: x1, y: y(high), width: x2 - x1, height: y(low) - y(high) };
    const riser = { x1: x2, x2, y1: y(rating), y2: y(next?.rating ?? rating), stroke: colour };
    return [
      ...(detailed ? [shape("rect", { ...band, fill: colour, opacity: "0.18" })] : []),
      shape("line", { x1, x2, y1: y(rating), y2: y(rating), ...pen }),
      shape("line", riser),
      dot,
    ];
  });
}

/** @param {{histories: History[], rungs: [string, number][], end: number, detailed: boolean}} data */
function draw({ histories, rungs, end, detailed }) {
  const versions = histories.flatMap((history) => history.versions);
  const ratings = versions.flatMap((each) => (detailed ? [each.low, each.high] : [each.rating]));
  ratings.push(...rungs.map(([, rating]) => rating));
  const [least, most] = [Math.min(...ratings) - 10, Math.max(...ratings) + 10];
  const start = Math.min(end - MINUTE_MS, ...versions.map((each) => each.sent_ms));
  /** @type {Scales} */
  const scales = {
    x: (ms) => PLOT.left + ((PLOT.right - PLOT.left) * (Math.min(ms, end) - start)) / (end - start),
    y: (rating) => PLOT.bottom + ((PLOT.top - PLOT.bottom) * (rating - least)) / (most - least),
  };
  /** @type {(rating: number, className: string) => Element} */
  const across = (rating, className) => {
    const y = scales.y(rating);
    return shape("line", { x1: PLOT.left, x2: PLOT.right, y1: y, y2: y, class: className });
  };
  const picture = shape("svg", { role: "img", "aria-label": "Ratings by version" });
  const step = GRID_STEPS.find((each) => each * GRID_LINES > most - least) ?? most;
  for (let rating = Math.ceil(least / step) * step; rating <= most; rating += step) {
    const label = shape("text", { x: 0, y: scales.y(rating), dy: "0.3em" }, String(rating));
    picture.append(across(rating, "grid"), label);
  }
  const atEnd = { x: PLOT.right, "text-anchor": "end" };
  for (const [label, rating] of rungs)
    picture.append(
      across(rating, "mark"),
      shape("text", { ...atEnd, y: scales.y(rating), dy: "-0.3em" }, label),
    );
  picture.append(
    shape("text", { x: PLOT.left, y: 98 }, formatMoment(start)),
    shape("text", { ...atEnd, y: 98 }, formatMoment(end)),
    ...histories.flatMap((history, i) => drawSteps(history, COLOURS[i], scales, detailed)),
  );
  const keys = histories.map(({ team }, i) => element("span", "", swatch(COLOURS[i]), name(team)));
  return element("div", "", picture, detailed ? "" : element("p", "legend", ...keys));
}

/**
 * Gives whether there was anything to show.
 * @param {HTMLElement} parent
 * @param {History[]} all
 * @param {Season} season
 * @param {boolean} detailed with intervals, for one team
 */
export function showChart(parent, all, season, detailed) {
  const histories = all.filter(({ versions }) => versions.length);
  /** @type {[string, number][]} */
  const rungs = season.rungs.filter((rung) => rung.trials).map((rung) => [rung.bot, rung.rating]);
  const end =
    Math.ceil(Math.min(season.now_ms, season.until_ms ?? Infinity) / MINUTE_MS) * MINUTE_MS;
  showList(parent, histories.length ? [{ histories, rungs, end, detailed }] : [], draw);
  return histories.length > 0;
}
