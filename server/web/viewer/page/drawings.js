// A bot's `D` messages. They come from anyone's program: what makes no sense is left out.

import { createContext, paintImage, paintShapes } from "viewer/paint.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Shape} from "viewer/frames.js"
 * @import {Easel} from "viewer/paint.js"
 * @import {Drawing, Run} from "viewer/run.js"
 * @typedef {{x: number, y: number, text: string, colour: string}} Label
 */

const STROKE_PIXELS = 2;
const LABEL_LENGTH_LIMIT = 120;
const HEAT_ALPHA = 96;
const HEAT_SIDE_LIMIT = 16384;
/** Red, green and blue from the least value to the greatest. No green: it turns to mud on red. */
const HEAT_STOPS = [
  [255, 245, 160],
  [255, 165, 90],
  [230, 80, 115],
  [140, 50, 165],
  [55, 35, 140],
];
const HEAT_COLOURS = Array.from({ length: 16 }, (_, level) => {
  const place = (level / 15) * (HEAT_STOPS.length - 1);
  const [low, high] = [HEAT_STOPS[Math.floor(place)], HEAT_STOPS[Math.ceil(place)]];
  return [...low.map((part, i) => part + (high[i] - part) * (place % 1)), HEAT_ALPHA];
});

/** @param {string} message its tokens after the `D` */
function tokensOf(message) {
  return message.slice(0, -1).trim().split(/\s+/).slice(1);
}

/** @param {string} token */
function percentDecoded(token) {
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}

/** @param {string[]} messages */
export function parseSketch(messages) {
  /** @type {Shape[]} */
  const shapes = [];
  /** @type {Label[]} */
  const labels = [];
  for (const [kind, hex, ...rest] of messages.map(tokensOf)) {
    const numbers = (kind === "label" ? rest.slice(0, 2) : rest).map(Number);
    if (!/^#?([0-9a-f]{2}){3,4}$/i.test(hex) || !numbers.every(Number.isFinite)) continue;
    const colour = `#${hex.replace("#", "")}`;
    const look = { kind, units: [], layer: "", stroke: colour, width: STROKE_PIXELS };
    if (kind === "label" && rest.length > 2) {
      const text = percentDecoded(rest.slice(2).join(" ")).slice(0, LABEL_LENGTH_LIMIT);
      labels.push({ x: numbers[0], y: numbers[1], text, colour });
    } else if (kind === "circle" ? numbers.length === 3 : kind === "line" && !(rest.length % 2)) {
      shapes.push({ look, numbers, text: "", click: "" });
    }
  }
  return { shapes, labels };
}

/** @param {string} message */
function parseHeat(message) {
  const tokens = tokensOf(message);
  const [left, bottom, cell, columns] = tokens.slice(1, 5).map(Number);
  const values = tokens[5] ?? "";
  const rows = Math.floor(values.length / columns);
  const sides = [columns, rows];
  if (!sides.every((side) => Number.isInteger(side) && side >= 1 && side <= HEAT_SIDE_LIMIT))
    return undefined;
  const image = new ImageData(columns, rows);
  for (let i = 0; i < columns * rows; i++) {
    const colour = HEAT_COLOURS[parseInt(values[i], 16)];
    const rowFromTop = rows - 1 - Math.floor(i / columns);
    if (colour) image.data.set(colour, 4 * (rowFromTop * columns + (i % columns)));
  }
  const context = createContext(columns, rows);
  context.putImageData(image, 0, 0);
  return { image: context.canvas, left, bottom, cell };
}

export class Drawings {
  /** @type {{source: Drawing, heat: ReturnType<typeof parseHeat>}[]} the last, for each seat */
  #heatMaps = [];

  /**
   * @param {Easel} easel
   * @param {Run} run
   * @param {number} time
   */
  paintHeat(easel, run, time) {
    run.sketchbooks.forEach(({ heatMaps }, seat) => {
      const source = heatMaps[indexAt(heatMaps, time)];
      if (!source) return;
      if (this.#heatMaps[seat]?.source !== source)
        this.#heatMaps[seat] = { source, heat: parseHeat(source.texts[0]) };
      const { heat } = this.#heatMaps[seat];
      if (heat) paintImage(easel, heat.image, heat.left, heat.bottom, heat.cell);
    });
  }

  /**
   * Paints the lines and circles, and gives the labels.
   * @param {Easel} easel
   * @param {Run} run
   * @param {number} time
   */
  paintSketches(easel, run, time) {
    return run.sketchbooks.flatMap(({ sketches }) => {
      const { shapes, labels } = parseSketch(sketches[indexAt(sketches, time)]?.texts ?? []);
      paintShapes(easel, shapes);
      return labels;
    });
  }
}
