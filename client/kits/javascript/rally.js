// Races with the rover that is ahead, and sends the other to stand in the opponents' way.

import { Connection } from "./connection.js";

/** @typedef {import("./connection.js").Point} Point */
/** @typedef {Point & {heading: number, speed: number, next: number, passed: number}} Rover */

const CORNER_SPEED = 7; // metres a second, while it turns sharply or has an obstacle ahead
const CLEARANCE = 3.5; // metres from a rover's centre to an obstacle's edge
const LOOK_AHEAD = 22; // metres
const BRAKING = 5; // metres a second squared. A guess: the server does not tell
const RADIANS = Math.PI / 180;

const server = new Connection("rally");
/** @type {Point[]} */
const beacons = [];
/** @type {(Point & {radius: number})[]} */
const obstacles = [];

/** @param {string[]} words the constants, then `p x y` or `c|b x y radius` for each thing */
function readCourse(words) {
  words.forEach((kind, i) => {
    const [x, y, radius] = words.slice(i + 1, i + 4).map(Number);
    if (kind === "p") beacons.push({ x, y });
    else if (kind === "c" || kind === "b") obstacles.push({ x, y, radius });
  });
}

/**
 * @param {string[]} words `T time`, then `r controls x y heading speed next passed frozenMs` each
 * @param {number} index
 * @returns {Rover}
 */
function readRover(words, index) {
  const [x, y, heading, speed, next, passed] = words.slice(4 + 9 * index).map(Number);
  return { x, y, heading, speed, next, passed };
}

/**
 * @param {Rover} rover
 * @param {number} heading
 * @param {number} reach
 */
function isClear(rover, heading, reach) {
  const [cos, sin] = [Math.cos(heading * RADIANS), Math.sin(heading * RADIANS)];
  return obstacles.every(({ x, y, radius }) => {
    const [dx, dy] = [x - rover.x, y - rover.y];
    const [ahead, aside] = [dx * cos + dy * sin, dy * cos - dx * sin];
    return ahead <= 0 || Math.hypot(Math.max(ahead - reach, 0), aside) >= radius + CLEARANCE;
  });
}

/**
 * Two letters: `a` or `b` for the pedal, and one of `Rr-lL` for the steering.
 * @param {Rover} rover
 * @param {Point} goal
 * @param {boolean} stops
 */
function controlsFor(rover, goal, stops) {
  const distance = Math.hypot(goal.x - rover.x, goal.y - rover.y);
  const reach = Math.min(distance, LOOK_AHEAD);
  const direct = Math.atan2(goal.y - rover.y, goal.x - rover.x) / RADIANS;
  let [turn, leastCost] = [0, Infinity];
  for (let swerve = -180; swerve < 180; swerve += 5) {
    const unwrapped = direct + swerve - rover.heading;
    const change = unwrapped - 360 * Math.round(unwrapped / 360);
    const cost = 2 * Math.abs(swerve) + Math.abs(change);
    if (cost < leastCost && isClear(rover, direct + swerve, reach))
      [turn, leastCost] = [change, cost];
  }

  const careful = Math.abs(turn) > 45 || !isClear(rover, rover.heading, reach);
  const tooFast = careful && rover.speed > CORNER_SPEED;
  const arriving = stops && rover.speed * rover.speed > 2 * BRAKING * (distance - 2);
  const steering = Math.sign(turn) * (Number(Math.abs(turn) > 4) + Number(Math.abs(turn) > 20));
  return (tooFast || arriving ? "b" : "a") + "Rr-lL"[steering + 2];
}

/** @param {string[]} words */
function drive(words) {
  const rovers = [0, 1, 2, 3].map((index) => readRover(words, index));
  const racer = rovers[1].passed > rovers[0].passed ? 1 : 0;
  const rival = rovers[3].passed > rovers[2].passed ? rovers[3] : rovers[2];
  const controls = rovers.slice(0, 2).map((rover, index) => {
    const blocks = index !== racer;
    const goal = beacons[blocks ? (rival.next + 1) % beacons.length : rover.next];
    server.drawCircle(blocks ? "ff7ad9" : "7fd4ff", goal, 2);
    return controlsFor(rover, goal, blocks);
  });
  server.send(`drive ${controls[0]} ${controls[1]}`);
}

server.play((words) => {
  if (words[0] === "I") readCourse(words);
  else if (words[0] === "T") drive(words);
});
