// Reads the scenes that server/games/scene/encoder.c writes, and glides between them.

/**
 * @typedef {object} Paint
 * @property {string} [fill]
 * @property {string} [stroke]
 * @property {number} [width] in screen pixels
 * @property {boolean} [dashed]
 * @property {boolean} [reveals]
 * @property {boolean} [shadow]
 * @property {boolean} [jumps]
 * @property {number[]} [outline] x, y, x, y...
 * @property {number} [least_pixels]
 *
 * @typedef {Paint & {symbol: string}} TileKind
 * @typedef {Paint & {kind: string, units: number[], layer: string, name?: string, unit?: string,
 *   tiles?: TileKind[]}} Look
 * @typedef {{look: Look, numbers: number[], text: string, click: string}} Shape
 * @typedef {{looks?: Look[], layout?: string, texts?: Record<string, string>,
 *   clicks?: Record<string, string>, numbers: string}} EncodedScene
 *
 * @typedef {object} Frame
 * @property {number} time
 * @property {Shape[]} shapes
 * @property {(Shape | undefined)[]} origins what each shape glides from, in the frame before
 * @property {Shape | undefined} focus
 * @property {Shape | undefined} view
 *
 * @typedef {{shape: Shape, values: number[], changes: number[]}} Track
 */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) =>
  Math.max(0, DIGITS.indexOf(String.fromCharCode(code))),
);
const MORE = 32;

/** How many numbers each kind has; lines and polygons say so themselves. */
const NUMBER_COUNTS = new Map(
  Object.entries({
    circle: 3,
    ellipse: 5,
    box: 4,
    figure: 4,
    text: 3,
    tiles: 4,
    picture: 4,
    focus: 4,
    gauge: 3,
    view: 4,
    body: 5,
    standing: 3,
    mark: 1,
  }),
);
/** These tell the page something, and are not painted as they stand. */
const UNPAINTED_KINDS = new Set(["focus", "gauge", "view", "body", "standing", "mark"]);
/** Which of a kind's numbers is an angle. */
const ANGLE_PLACES = new Map(Object.entries({ ellipse: 4, figure: 2, focus: 3 }));

/** @param {Look} look */
export function isPainted({ kind }) {
  return !UNPAINTED_KINDS.has(kind);
}

/**
 * @param {Shape[]} shapes
 * @param {string} kind
 */
export function ofKind(shapes, kind) {
  return shapes.filter(({ look }) => look.kind === kind);
}

/** Variable-length quantities, as in source maps. */
class Quantities {
  /** @param {string} digits */
  constructor(digits) {
    this.digits = digits;
    this.place = 0;
  }

  get done() {
    return this.place >= this.digits.length;
  }

  next() {
    let sum = 0;
    for (let weight = 1; !this.done; weight *= MORE) {
      const digit = DIGIT_VALUES[this.digits.charCodeAt(this.place++)];
      sum += (digit % MORE) * weight;
      if (digit < MORE) return sum % 2 ? -(sum - 1) / 2 : sum / 2;
    }
    throw new Error("a scene lacks some of its numbers");
  }
}

/**
 * @param {Look} look
 * @param {Quantities} errors
 * @param {Track | undefined} before
 */
function readNumbers(look, errors, before) {
  const known = before?.values.length ?? 0;
  const fixedCount = NUMBER_COUNTS.get(look.kind);
  const count = fixedCount ?? known + errors.next();
  /** @type {number[]} */
  const values = [];
  const changes = [];
  for (let i = 0; i < count; i++) {
    if (before && i < known) {
      changes.push(before.changes[i] + errors.next());
      values.push(before.values[i] + changes[i]);
    } else {
      changes.push(0);
      values.push(errors.next() + (!fixedCount && i >= 2 ? values[i - 2] : 0));
    }
  }
  return { values, changes, moved: count !== known || changes.some(Boolean) };
}

/** Decodes the scenes of one run in order, or a backdrop. */
export class SceneDecoder {
  /** @param {Look[]} looks all that the recording has defined */
  constructor(looks) {
    this.looks = looks;
    this.layout = "";
    /** @type {Map<Look, Track[]>} */
    this.tracks = new Map();
  }

  /** The look of each shape in turn. */
  *#shapeLooks() {
    for (const layout = new Quantities(this.layout); !layout.done;) {
      const look = this.looks[layout.next()];
      if (!look) throw new Error("a scene uses a look that it never defined");
      for (let count = layout.next(); count > 0; count--) yield look;
    }
  }

  /**
   * @param {EncodedScene} scene
   * @param {number} time
   * @returns {Frame}
   */
  decode(scene, time) {
    this.layout = scene.layout ?? this.layout;
    const errors = new Quantities(scene.numbers);
    /** @type {Map<Look, Track[]>} */
    const tracks = new Map();
    /** @type {Shape[]} */
    const shapes = [];
    const origins = [];
    for (const look of this.#shapeLooks()) {
      const alike = tracks.get(look) ?? [];
      tracks.set(look, alike);
      const before = this.tracks.get(look)?.[alike.length];
      const { values, changes, moved } = readNumbers(look, errors, before);
      const text = String(scene.texts?.[shapes.length] ?? before?.shape.text ?? "");
      const click = String(scene.clicks?.[shapes.length] ?? before?.shape.click ?? "");
      let shape = before?.shape;
      if (!shape || moved || text !== shape.text || click !== shape.click) {
        const numbers = values.map((value, i) => value * look.units[i % look.units.length]);
        shape = { look, numbers, text, click };
      }
      alike.push({ shape, values, changes });
      shapes.push(shape);
      origins.push(before?.values.length === values.length ? before.shape : undefined);
    }
    // Where a look has gained or lost a shape, its nth may now be a different thing.
    shapes.forEach(({ look }, i) => {
      if (tracks.get(look)?.length !== this.tracks.get(look)?.length) origins[i] = undefined;
    });
    this.tracks = tracks;
    const [[focus], [view]] = [ofKind(shapes, "focus"), ofKind(shapes, "view")];
    return { time, shapes, origins, focus, view };
  }
}

/** @param {number} degrees */
export function wrapDegrees(degrees) {
  return degrees - 360 * Math.round(degrees / 360);
}

/**
 * @param {Shape} from
 * @param {Shape} to
 * @param {number} share
 * @param {number} leap a move further than this is a jump, not a glide
 * @returns {Shape}
 */
function blend(from, to, share, leap) {
  const [a, b] = [from.numbers, to.numbers];
  const jumps = from.look.jumps || from.look.kind === "gauge";
  if (from === to || jumps || Math.hypot(b[0] - a[0], b[1] - a[1]) > leap)
    return share < 1 ? from : to;
  const angle = ANGLE_PLACES.get(from.look.kind);
  const numbers = a.map((x, i) => x + share * (i === angle ? wrapDegrees(b[i] - x) : b[i] - x));
  return { ...(share < 1 ? from : to), numbers };
}

/**
 * The shapes at a time between two frames, or carried on a little beyond the second.
 * @param {Frame} first
 * @param {Frame} second
 * @param {number} time
 * @param {number} leap
 */
export function glide(first, second, time, leap) {
  const share = (time - first.time) / (second.time - first.time);
  /** @type {Map<Shape, Shape>} */
  const blended = new Map();
  second.origins.forEach((origin, i) => {
    const shape = second.shapes[i];
    if (origin) blended.set(share < 1 ? origin : shape, blend(origin, shape, share, leap));
  });
  return (share < 1 ? first : second).shapes.map((shape) => blended.get(shape) ?? shape);
}
