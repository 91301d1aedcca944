// Pieces that the season's views share.

import { byId, element } from "viewer/dom.js";

/** @typedef {Node | string} Child */

/** @type {WeakMap<Element, Map<string, Element>>} */
const shown = new WeakMap();

/**
 * Keeps each child whose item is unchanged, so that a refresh takes no click, focus or selection.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items each holds all that its child shows
 * @param {(item: Item) => Element} make
 */
export function showList(parent, items, make) {
  const before = shown.get(parent);
  const after = new Map();
  for (const item of items) {
    const key = JSON.stringify(item);
    after.set(key, before?.get(key) ?? make(item));
  }
  for (const [key, child] of before ?? []) if (!after.has(key)) child.remove();
  let next = parent.firstElementChild;
  for (const child of after.values()) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  shown.set(parent, after);
}

/**
 * @template Item
 * @param {string} id
 * @param {[heading: string, className: string][]} columns
 * @param {Item[]} items
 * @param {(item: Item) => Child[][]} cellsOf
 * @param {(item: Item) => string} [classOf]
 */
export function showTable(id, columns, items, cellsOf, classOf) {
  const table = byId(id, HTMLTableElement);
  if (!table.tHead) {
    const headings = columns.map(([heading, className]) => element("th", className, heading));
    table.createTHead().append(element("tr", "", ...headings));
    table.createTBody();
  }
  table.hidden = !items.length;
  showList(table.tBodies[0], items, (item) => {
    const cells = cellsOf(item).map((cell, i) => element("td", columns[i][1], ...cell));
    return element("tr", classOf?.(item) ?? "", ...cells);
  });
}

/**
 * A name may be written from right to left, and must not turn the words round it.
 * @param {string} text
 */
export const name = (text) => element("bdi", "", text);

/**
 * @param {string} text
 * @param {string} href
 */
export const link = (text, href) => Object.assign(element("a", "", text), { href });

/**
 * @param {string} text
 * @param {() => unknown} onclick
 */
export const button = (text, onclick) => Object.assign(element("button", "", text), { onclick });

/**
 * @param {string} id
 * @param {string | Error} news
 */
export function tell(id, news) {
  byId(id).textContent = news instanceof Error ? news.message : news;
  byId(id).className = news instanceof Error ? "bad" : "";
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {import("season/api.js").Rated} rated */
export const margin = ({ low, high }) => `±${Math.round((high - low) / 2)}`;

/** @param {number} ms */
export function formatMoment(ms) {
  const date = new Date(ms);
  const time = date.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });
  const day = date.toLocaleDateString("en-GB", { day: "numeric", month: "short" });
  return date.toDateString() === new Date().toDateString() ? time : `${day} ${time}`;
}
