// Words on the picture: a bot's labels, and the name tags. They keep their size and stay upright.

import { fitCanvas } from "viewer/dom.js";
import { FONT } from "viewer/paint.js";

/**
 * @import {Label} from "viewer/drawings.js"
 * @typedef {Label & {clearance: number, below?: boolean}} Tag at a place on the screen, which it
 *   stays `clearance` pixels away from
 */

/** In ems of the canvas's own font, which the style sheet enlarges for a projector. */
const TAG = { height: 1.7, gap: 0.45, padding: 0.6, leastRise: 1.85 };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} em
 */
function useFont(context, em) {
  fitCanvas(context);
  context.font = `600 ${em}px ${FONT}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} em
 * @param {Label[]} labels on the screen
 */
export function paintLabels(context, em, labels) {
  context.save();
  useFont(context, em);
  context.lineWidth = 3;
  context.strokeStyle = "#000000b0";
  for (const { text, x, y, colour } of labels) {
    context.fillStyle = colour;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
  context.restore();
}

/**
 * A tag rises over other tags and racers, and stays within the picture's sides while its racer does.
 * @param {CanvasRenderingContext2D} context
 * @param {number} em
 * @param {Tag[]} tags
 */
export function paintTags(context, em, tags) {
  const height = TAG.height * em;
  const across = context.canvas.clientWidth;
  context.save();
  useFont(context, em);
  const placed = tags.map(({ x, y }) => ({ x, y, width: height }));
  for (const { x, y, clearance, below, text, colour } of tags) {
    const width = context.measureText(text).width + 2 * TAG.padding * em;
    const rise = Math.max(clearance + TAG.gap * em + height / 2, TAG.leastRise * em);
    const inside = x < 0 || x > across ? x : Math.max(width / 2, Math.min(x, across - width / 2));
    const box = { x: inside, y: below ? y + rise : y - rise, width };
    for (const other of placed.sort((a, b) => b.y - a.y))
      if (
        Math.abs(other.x - box.x) < (other.width + width) / 2 &&
        Math.abs(other.y - box.y) <= height
      )
        box.y = other.y - height - 2;
    placed.push(box);
    context.beginPath();
    context.roundRect(box.x - width / 2, box.y - height / 2, width, height, height / 2);
    context.fillStyle = "#0b0e14d0";
    context.fill();
    context.fillStyle = colour;
    context.fillText(text, box.x, box.y + 1);
  }
  context.restore();
}
