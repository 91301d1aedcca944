// Puts shapes on a canvas whose transform is the game's plane.

import { isPainted } from "viewer/frames.js";
import { decodeBase64 } from "viewer/library.js";

/**
 * @import {Paint, Shape} from "viewer/frames.js"
 * @typedef {object} Easel
 * @property {CanvasRenderingContext2D} context
 * @property {number} pixel one CSS pixel, in the game's units
 * @property {number[]} bounds what can be seen: left, bottom, right, top
 */

export const FONT = "system-ui, -apple-system, 'Segoe UI', sans-serif";
const TURN = 2 * Math.PI;
const RADIANS = Math.PI / 180;
const DASH_PIXELS = [6, 5];
const TEXT_PIXELS = 64;
const SHADOW = "#00000048";
/** A shadow falls this share of a body's size down and to the right. */
const SHADOW_SHARE = 0.22;

/** @type {WeakMap<Shape, HTMLCanvasElement>} */
const pictures = new WeakMap();

/**
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function createContext(width, height, settings) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/**
 * How much a figure is enlarged, and its length then.
 * @param {Shape} shape
 * @param {number} pixel
 */
function figureSize({ look: { outline = [], least_pixels = 0 }, numbers }, pixel) {
  const xs = outline.filter((_, i) => i % 2 === 0);
  const length = Math.max(...xs) - Math.min(...xs);
  const scale = length > 0 ? Math.max(numbers[3], (least_pixels * pixel) / length) : numbers[3];
  return { scale, length: length * scale };
}

/**
 * @param {CanvasPath} path
 * @param {number[]} outline
 * @param {number} x
 * @param {number} y
 * @param {number} cos with `sin`, where the outline's own (1, 0) goes
 * @param {number} sin
 */
function traceOutline(path, outline, x, y, cos, sin) {
  for (let i = 0; i < outline.length; i += 2) {
    const [along, across] = [outline[i], outline[i + 1]];
    path[i ? "lineTo" : "moveTo"](x + along * cos - across * sin, y + along * sin + across * cos);
  }
}

/**
 * Adds the edge of a shape that has one.
 * @param {CanvasPath} path
 * @param {Shape} shape
 * @param {number} pixel
 */
export function trace(path, shape, pixel) {
  const { look, numbers } = shape;
  const [x, y] = numbers;
  if (look.kind === "circle") {
    path.arc(x, y, Math.abs(numbers[2]), 0, TURN);
  } else if (look.kind === "ellipse") {
    path.ellipse(x, y, Math.abs(numbers[2]), Math.abs(numbers[3]), numbers[4] * RADIANS, 0, TURN);
  } else if (look.kind === "box") {
    path.rect(x, y, numbers[2] - x, numbers[3] - y);
  } else if (look.kind === "text") {
    const width = Math.max(1, 0.6 * shape.text.length) * numbers[2];
    path.rect(x - width / 2, y - numbers[2] / 2, width, numbers[2]);
  } else if (look.kind === "figure") {
    const [{ scale }, angle] = [figureSize(shape, pixel), numbers[2] * RADIANS];
    traceOutline(path, look.outline ?? [], x, y, scale * Math.cos(angle), scale * Math.sin(angle));
    path.closePath();
  } else if (look.kind === "line" || look.kind === "polygon") {
    traceOutline(path, numbers, 0, 0, 1, 0);
    if (look.kind === "polygon") path.closePath();
  }
}

/**
 * The screen's y at the top of a figure or a round shape; Infinity for any other.
 * @param {Shape} shape
 * @param {DOMMatrix} matrix from the plane to the screen
 * @param {number} pixel
 */
export function topOf(shape, { b, d, f }, pixel) {
  const { kind, outline = [] } = shape.look;
  const [x, y, radius] = shape.numbers;
  const centre = b * x + d * y + f;
  if (kind === "circle") return centre - radius / pixel;
  if (kind === "ellipse") return centre - Math.max(radius, shape.numbers[3]) / pixel;
  if (kind !== "figure") return Infinity;
  const [{ scale }, angle] = [figureSize(shape, pixel), shape.numbers[2] * RADIANS];
  const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
  let top = Infinity;
  for (let i = 0; i < outline.length; i += 2)
    top = Math.min(top, outline[i] * (b * cos + d * sin) + outline[i + 1] * (d * cos - b * sin));
  return centre + top;
}

/**
 * @param {Easel} easel
 * @param {Paint} paint
 */
function usePaint({ context, pixel }, paint) {
  if (paint.fill) context.fillStyle = paint.fill;
  if (!paint.stroke) return;
  context.strokeStyle = paint.stroke;
  context.lineWidth = (paint.width ?? 1) * pixel;
  context.setLineDash(paint.dashed ? DASH_PIXELS.map((length) => length * pixel) : []);
}

/**
 * @param {Easel} easel
 * @param {Shape} shape
 */
function paintShadow({ context, pixel }, shape) {
  const { kind, fill } = shape.look;
  const size = kind === "figure" ? figureSize(shape, pixel).length / 2 : shape.numbers[2];
  const fall = kind === "circle" || kind === "figure" ? SHADOW_SHARE * size : 3 * pixel;
  if (fall < pixel / 2) return;
  context.translate(fall, -fall);
  context.beginPath();
  trace(context, shape, pixel);
  context.fillStyle = SHADOW;
  context.fill();
  context.fillStyle = fill ?? SHADOW;
  context.translate(-fall, fall);
}

/**
 * @param {Easel} easel
 * @param {Shape} shape
 */
function paintText({ context }, { numbers: [x, y, height], text }) {
  context.save();
  context.translate(x, y);
  context.scale(height / TEXT_PIXELS, -height / TEXT_PIXELS);
  context.font = `600 ${TEXT_PIXELS}px ${FONT}`;
  context.textAlign = "center";
  context.fillText(text, 0, 0.35 * TEXT_PIXELS);
  context.restore();
}

/**
 * Each kind of tile is one path, so that no seams show between its cells.
 * @param {Easel} easel
 * @param {Shape} shape
 */
function paintTiles(easel, { look, numbers: [left, bottom, size, columns], text }) {
  const { context, bounds } = easel;
  if (!(columns >= 1)) return;
  const rows = Math.floor(text.length / columns);
  const cell = (/** @type {number} */ distance) => Math.floor(distance / size);
  const [firstColumn, firstRow] = [cell(bounds[0] - left) - 1, cell(bounds[1] - bottom) - 1];
  const lastColumn = Math.min(columns - 1, cell(bounds[2] - left) + 1);
  const lastRow = Math.min(rows - 1, cell(bounds[3] - bottom) + 1);
  for (const kind of look.tiles ?? []) {
    if (!text.includes(kind.symbol)) continue;
    context.beginPath();
    for (let row = Math.max(0, firstRow); row <= lastRow; row++) {
      for (let column = Math.max(0, firstColumn); column <= lastColumn; column++) {
        if (text[(rows - 1 - row) * columns + column] !== kind.symbol) continue;
        const [x, y] = [left + column * size, bottom + row * size];
        if (!kind.outline) context.rect(x, y, size, size);
        else traceOutline(context, [...kind.outline, ...kind.outline.slice(0, 2)], x, y, size, 0);
      }
    }
    usePaint(easel, kind);
    if (kind.fill) context.fill();
    if (kind.stroke) context.stroke();
  }
}

/**
 * @param {Easel} easel
 * @param {CanvasImageSource & {width: number, height: number}} image its top row first
 * @param {number} left
 * @param {number} bottom
 * @param {number} size of one of its pixels
 */
export function paintImage({ context }, image, left, bottom, size) {
  context.save();
  context.translate(left, bottom + size * image.height);
  context.scale(size, -size);
  context.drawImage(image, 0, 0);
  context.restore();
}

/**
 * @param {Easel} easel
 * @param {Shape} shape
 */
function paintPicture(easel, shape) {
  const [left, bottom, size, columns] = shape.numbers;
  let picture = pictures.get(shape);
  if (!picture) {
    const greys = decodeBase64(shape.text);
    if (!(columns >= 1 && greys.length >= columns)) return;
    const image = new ImageData(columns, Math.floor(greys.length / columns));
    image.data.fill(255);
    greys.forEach((grey, i) => image.data.fill(grey, 4 * i, 4 * i + 3));
    const context = createContext(image.width, image.height);
    context.putImageData(image, 0, 0);
    pictures.set(shape, (picture = context.canvas));
  }
  easel.context.imageSmoothingEnabled = size < 3 * easel.pixel;
  paintImage(easel, picture, left, bottom, size);
  easel.context.imageSmoothingEnabled = true;
}

/**
 * @param {Easel} easel
 * @param {Shape} shape
 */
function isOffScreen({ bounds, pixel }, { look, numbers }) {
  if (look.kind !== "circle" && look.kind !== "ellipse") return false;
  const radius = Math.max(numbers[2], numbers[3] ?? 0);
  const edge = (2 + (look.width ?? 0)) * pixel;
  const reach = radius * (look.shadow ? 1 + SHADOW_SHARE : 1) + edge;
  const farthest = (/** @type {number} */ axis) =>
    Math.max(numbers[axis] - bounds[axis], bounds[axis + 2] - numbers[axis]);
  // A dashed ring costs by its whole length, even if it goes right round the screen.
  const isRing = look.kind === "circle" && !look.fill;
  return (
    (isRing && Math.hypot(farthest(0), farthest(1)) < radius - edge) ||
    numbers[0] + reach < bounds[0] ||
    numbers[1] + reach < bounds[1] ||
    numbers[0] - reach > bounds[2] ||
    numbers[1] - reach > bounds[3]
  );
}

/**
 * @param {Easel} easel
 * @param {Shape[]} shapes
 */
export function paintShapes(easel, shapes) {
  const { context, pixel } = easel;
  context.lineJoin = context.lineCap = "round";
  let lookInUse;
  for (const shape of shapes) {
    const { look } = shape;
    if (!isPainted(look) || isOffScreen(easel, shape)) continue;
    if (look !== lookInUse) usePaint(easel, look);
    lookInUse = look.tiles ? undefined : look;
    if (look.kind === "tiles") paintTiles(easel, shape);
    else if (look.kind === "picture") paintPicture(easel, shape);
    else if (look.kind === "text") paintText(easel, shape);
    else {
      if (look.shadow) paintShadow(easel, shape);
      context.beginPath();
      trace(context, shape, pixel);
      if (look.fill && look.kind !== "line") context.fill();
      if (look.stroke) context.stroke();
    }
  }
  context.setLineDash([]);
}
