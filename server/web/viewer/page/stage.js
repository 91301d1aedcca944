// The picture: backdrop, fog, trails, ghosts, the frame, the bot's drawings and the labels.

import { Backdrop, boundsOf } from "viewer/backdrop.js";
import { bodyTags, paintBodyTrail, viewAt } from "viewer/bodies.js";
import { Camera } from "viewer/camera.js";
import { fitCanvas } from "viewer/dom.js";
import { Drawings } from "viewer/drawings.js";
import { Fog } from "viewer/fog.js";
import { isPainted, ofKind } from "viewer/frames.js";
import { paintShapes, topOf, trace } from "viewer/paint.js";
import { indexAt } from "viewer/run.js";
import { paintLabels, paintTags } from "viewer/tags.js";

/**
 * @import {Racer} from "viewer/field.js"
 * @import {Look, Shape} from "viewer/frames.js"
 * @import {Easel} from "viewer/paint.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Recording} from "viewer/recording.js"
 * @import {Run} from "viewer/run.js"
 */

/** The page's own layers, beside the game's. */
const UNSEEN = "unseen ground";
const TRAILS = "trails";
const NAMES = "names";
const HEAT = "bot's heat map";
const SKETCHES = "bot's drawings";

const GHOST_ALPHA = 0.8;
const TRAIL_PIXELS = 2.5;
const TRAIL_FRAME_LIMIT = 2000;
/** One long path that crosses itself takes far longer to paint than many short ones. */
const TRAIL_STROKE_PIECES = 32;
const FOCUS_CLEARANCE_PIXELS = 17;

/** @param {Look} look */
function isFocus(look) {
  return look.kind === "focus";
}

/** @param {Shape} shape */
function isPlayer({ look }) {
  return look.layer === "player";
}

/**
 * The layers that can be switched off.
 * @param {Recording} recording
 */
export function layersOf({ looks, hasHeat, hasSketches }) {
  const drawn = looks.filter(isPainted);
  return [
    ...new Set(drawn.map(({ layer }) => layer).filter((name) => !/^(world|player)$/.test(name))),
    ...(looks.some((look) => look.reveals) ? [UNSEEN] : []),
    ...(looks.some((look) => isFocus(look) || look.kind === "body") ? [TRAILS, NAMES] : []),
    ...(hasHeat ? [HEAT] : []),
    ...(hasSketches ? [SKETCHES] : []),
  ];
}

/**
 * @param {Easel} easel
 * @param {Racer} racer
 * @param {Run} run
 * @param {number} time
 * @param {Shape | undefined} focus where the racer is now
 */
function paintTrail({ context, pixel }, { colour, recording }, { frames }, time, focus) {
  const { leap } = recording;
  const last = indexAt(frames, time);
  let [x, y, pieces] = [Infinity, Infinity, 0];
  context.strokeStyle = `${colour}b8`;
  context.lineWidth = TRAIL_PIXELS * pixel;
  context.lineJoin = "bevel";
  context.lineCap = "butt";
  context.beginPath();
  for (let i = Math.max(0, last - TRAIL_FRAME_LIMIT); i <= last + 1; i++) {
    const place = (i <= last ? frames[i].focus : focus)?.numbers;
    const distance = place ? Math.abs(place[0] - x) + Math.abs(place[1] - y) : 0;
    if (!place || (i <= last && distance < 4 * pixel)) continue;
    [x, y] = place;
    context[distance > leap ? "moveTo" : "lineTo"](x, y);
    if (++pieces % TRAIL_STROKE_PIECES) continue;
    context.stroke();
    context.beginPath();
    context.moveTo(x, y);
  }
  context.stroke();
}

/**
 * @param {Easel} easel
 * @param {string} colour
 * @param {Shape[]} shapes
 */
function paintGhost(easel, colour, shapes) {
  const tinted = shapes
    .filter((shape) => isPlayer(shape) && !shape.look.reveals)
    .map(({ look, ...rest }) => {
      const stroke = look.stroke && (look.fill ? "#10131a" : colour);
      return { ...rest, look: { ...look, fill: look.fill && colour, stroke, shadow: false } };
    });
  easel.context.globalAlpha = GHOST_ALPHA;
  paintShapes(easel, tinted);
  easel.context.globalAlpha = 1;
}

/**
 * Where a name tag goes on the screen: over the focus, and clear of the player however large.
 * @param {DOMMatrix} matrix
 * @param {number} pixel
 * @param {Shape} focus
 * @param {Shape[]} shapes
 */
function tagPlace(matrix, pixel, { numbers }, shapes) {
  const { x, y } = matrix.transformPoint({ x: numbers[0], y: numbers[1] });
  const tops = shapes.filter(isPlayer).map((shape) => topOf(shape, matrix, pixel));
  return { x, y, clearance: Math.max(FOCUS_CLEARANCE_PIXELS, y - Math.min(...tops)) };
}

export class Stage {
  camera = new Camera();
  /** @type {Set<string>} */
  #hidden = new Set();
  /** @type {Shape[]} what is on screen, lowest first */
  #shapes = [];
  /** @type {{of?: Shape[], shapes: Shape[]}} the backdrop without its hidden layers */
  #scenery = { shapes: [] };
  /** @type {Fog | undefined} */
  #fog;
  #backdrop = new Backdrop();
  #drawings = new Drawings();
  #context;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
  }

  /** Whether the picture would change if it were painted again. */
  get unsettled() {
    return this.camera.moving || this.#backdrop.stale;
  }

  /** @param {string} layer */
  shows(layer) {
    return !this.#hidden.has(layer);
  }

  get hiddenLayers() {
    return [...this.#hidden];
  }

  set hiddenLayers(layers) {
    this.#hidden = new Set(layers);
    this.#scenery = { shapes: [] };
  }

  /** @param {string} layer */
  toggle(layer) {
    const others = this.hiddenLayers.filter((name) => name !== layer);
    this.hiddenLayers = this.shows(layer) ? [...others, layer] : others;
  }

  /** Work for a spare moment. */
  prepare() {
    this.#fog?.prepare();
  }

  /**
   * The command that a click at this point of the screen sends, if any.
   * @param {number} x
   * @param {number} y
   */
  commandAt(x, y) {
    const point = this.camera.toPlane(x, y);
    this.#context.resetTransform();
    return [...this.#scenery.shapes, ...this.#shapes].findLast((shape) => {
      const path = new Path2D();
      if (shape.click) trace(path, shape, 1 / this.camera.scale);
      return shape.click && this.#context.isPointInPath(path, point.x, point.y);
    })?.click;
  }

  /**
   * @param {Playback} playback
   * @param {number} elapsedMs
   */
  paint({ racers, runIndex, time, foresee, ownSeat, atEdge }, elapsedMs) {
    const field = racers.flatMap((racer, index) => {
      const run = racer.recording.runs[runIndex];
      const ahead = foresee && atEdge && !index && !run?.results;
      const shapes = run?.shapesAt(time, racer.recording.leap, ahead) ?? [];
      const focus = shapes.find(({ look }) => isFocus(look));
      return run ? [{ racer, run, shapes, focus }] : [];
    });
    const shown = field[0]?.racer === racers[0] ? field[0] : undefined;
    Object.assign(this.camera, fitCanvas(this.#context));
    this.#context.canvas.style.opacity = shown ? "1" : "0";
    if (!shown) return;
    const view = viewAt(shown.run.frames, time, shown.shapes);
    const easel = this.#aim(shown.racer.recording, shown.focus, view, elapsedMs);
    this.#paintGround(easel, shown.racer.recording, shown.run, time);
    for (const { racer, run, shapes, focus } of field.toReversed()) {
      if (this.shows(TRAILS) && focus) paintTrail(easel, racer, run, time, focus);
      if (racer !== shown.racer) paintGhost(easel, racer.colour, shapes);
    }
    if (this.shows(TRAILS))
      for (const body of ofKind(shown.shapes, "body"))
        paintBodyTrail(easel, body, shown.run.frames, time);
    this.#shapes = shown.shapes.filter(({ look }) => this.shows(look.layer));
    const surroundings = this.#shapes.filter((shape) => !isPlayer(shape));
    paintShapes(easel, surroundings);
    const labels = this.shows(SKETCHES) ? this.#drawings.paintSketches(easel, shown.run, time) : [];
    const { matrix, scale } = this.camera;
    /** @type {<Placed extends {x: number, y: number}>(thing: Placed) => Placed} */
    const onScreen = (thing) => {
      const { x, y } = matrix.transformPoint({ x: thing.x, y: thing.y });
      return { ...thing, x, y };
    };
    const em = parseFloat(getComputedStyle(this.#context.canvas).fontSize);
    const names = this.shows(NAMES);
    // These go under the players, so that none hides a collision.
    const bodies = names ? bodyTags(shown.shapes, shown.racer.listing.header.bots, ownSeat) : [];
    paintTags(
      this.#context,
      em,
      bodies.map((tag) => ({ ...onScreen(tag), clearance: tag.radius * scale })),
    );
    paintShapes(easel, this.#shapes.filter(isPlayer));
    paintLabels(this.#context, em, labels.map(onScreen));
    const tags = field
      .toSorted((a, b) => a.racer.listing.id - b.racer.listing.id)
      .flatMap(({ racer: { name, colour }, focus, shapes }) =>
        focus && names
          ? [{ ...tagPlace(matrix, easel.pixel, focus, shapes), text: name, colour }]
          : [],
      );
    paintTags(this.#context, em, tags);
  }

  /**
   * @param {Recording} recording
   * @param {Shape | undefined} focus
   * @param {number[] | undefined} view
   * @param {number} elapsedMs
   * @returns {Easel}
   */
  #aim(recording, focus, view, elapsedMs) {
    const { camera } = this;
    const context = this.#context;
    camera.update(recording.setting.stage, focus?.numbers, elapsedMs, view);
    const { a, b, c, d, e, f } = context.getTransform().multiply(camera.matrix);
    context.setTransform(a, b, c, d, Math.round(e), Math.round(f));
    const bounds = boundsOf(camera.matrix, [0, 0, camera.width, camera.height]);
    return { context, pixel: 1 / camera.scale, bounds };
  }

  /**
   * @param {Easel} easel
   * @param {Recording} recording
   * @param {Run} run
   * @param {number} time
   */
  #paintGround(easel, recording, run, time) {
    const { backdrop = [] } = recording;
    if (this.#scenery.of !== backdrop)
      this.#scenery = {
        of: backdrop,
        shapes: backdrop.filter(({ look }) => this.shows(look.layer)),
      };
    this.#backdrop.paint(easel, this.#scenery.shapes, recording.setting.background);
    if (this.shows(HEAT)) this.#drawings.paintHeat(easel, run, time);
    if (this.shows(UNSEEN) && recording.looks.some((look) => look.reveals)) {
      if (this.#fog?.run !== run) this.#fog = new Fog(recording, run);
      this.#fog.paint(easel, time);
    }
  }
}
