// The bodies of a game whose seats have colours: their trails, their tags, and keeping them in view.

import { ofKind } from "viewer/frames.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Frame, Look, Shape} from "viewer/frames.js"
 * @import {Easel} from "viewer/paint.js"
 */

const TRAIL_MS = 2500;
const TRAIL_RADII = 0.7;
/** A tag goes below its body while another body is about this many radii above it. */
const TAG_RADII = 2.2;
const VIEW_SMOOTHING_MS = 4000;
const VIEW_REACH_MS = 1500;
/** However the view lags, it keeps this many radii round each body's centre. */
const VIEW_RADII = 3.5;

/**
 * The frames of the last `spanMs`, newest first, each with its age as a share of that span.
 * @param {Frame[]} frames
 * @param {number} time
 * @param {number} spanMs
 */
function* recent(frames, time, spanMs) {
  for (let i = indexAt(frames, time); i >= 0 && time - frames[i].time < spanMs; i--)
    yield { frame: frames[i], age: (time - frames[i].time) / spanMs };
}

/**
 * A trail narrows with age.
 * @param {Easel} easel
 * @param {Shape} body
 * @param {Frame[]} frames
 * @param {number} time
 */
export function paintBodyTrail({ context }, { look, numbers }, frames, time) {
  let [x, y] = numbers;
  context.strokeStyle = String(look.fill);
  context.lineCap = "round";
  for (const { frame, age } of recent(frames, time, TRAIL_MS)) {
    const earlier = frame.shapes.find((shape) => shape.look === look);
    if (!earlier) break;
    context.lineWidth = TRAIL_RADII * numbers[2] * (1 - age);
    context.beginPath();
    context.moveTo(x, y);
    [x, y] = earlier.numbers;
    context.lineTo(x, y);
    context.stroke();
  }
}

/**
 * How firmly the view holds a body, from 0 to 1. One that has just appeared is reached smoothly.
 * @param {Look} look
 * @param {Frame[]} frames
 * @param {number} time
 */
function holdOn(look, frames, time) {
  let known = 0;
  for (const { frame, age } of recent(frames, time, VIEW_REACH_MS)) {
    if (!frame.shapes.some((shape) => shape.look === look)) return known * known * (3 - 2 * known);
    known = age;
  }
  return 1;
}

/**
 * The box to show: left, bottom, right, top. It depends only on the frames up to `time`, so it is
 * the same live, in a replay and after a seek.
 * @param {Frame[]} frames
 * @param {number} time
 * @param {Shape[]} shapes as they are at that time
 */
export function viewAt(frames, time, shapes) {
  const [now] = ofKind(shapes, "view");
  if (!now) return undefined;
  // Frames fade in and out, so that none makes a step as it enters or leaves.
  let total = 1e-6;
  let sums = now.numbers.map((side) => side * total);
  for (const { frame, age } of recent(frames, time, VIEW_SMOOTHING_MS)) {
    const weight = age * (1 - age) ** 2;
    sums = sums.map((sum, i) => sum + weight * (frame.view ?? now).numbers[i]);
    total += weight;
  }
  const box = sums.map((sum) => sum / total);
  for (const { look, numbers } of ofKind(shapes, "body")) {
    const hold = holdOn(look, frames, time);
    const room = VIEW_RADII * numbers[2];
    for (const axis of [0, 1]) {
      box[axis] += hold * Math.min(0, numbers[axis] - room - box[axis]);
      box[axis + 2] += hold * Math.max(0, numbers[axis] + room - box[axis + 2]);
    }
  }
  return box;
}

/**
 * What to write over the bodies, in the game's plane.
 * @param {Shape[]} shapes
 * @param {string[]} names of the seats
 * @param {number | undefined} ownSeat
 */
export function bodyTags(shapes, names, ownSeat) {
  const bodies = ofKind(shapes, "body");
  const own = bodies.find(({ numbers }) => numbers[3] === ownSeat);
  return bodies.flatMap((body) => {
    const [x, y, radius, seat, named] = body.numbers;
    const shown = seat === ownSeat ? body === own : named > 0.5;
    const text = body === own ? "you" : names[seat];
    const crowded = bodies.some(
      ({ numbers: [otherX, otherY] }) =>
        otherY > y && Math.hypot(otherX - x, otherY - y - TAG_RADII * radius) < TAG_RADII * radius,
    );
    const colour = String(body.look.fill);
    return shown && text ? [{ x, y, radius, text, colour, below: crowded }] : [];
  });
}
