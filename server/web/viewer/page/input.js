// The pointer on the picture, the camera's buttons and the keyboard.

import { byId } from "viewer/dom.js";

/**
 * @import {Drive} from "viewer/drive.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Stage} from "viewer/stage.js"
 * @import {Transport} from "viewer/transport.js"
 */

const ZOOM_STEP = 1.4;
const WHEEL_PIXELS_TO_DOUBLE = 400;
const WHEEL_LINE_PIXELS = 30;
const CLICK_SLOP_PIXELS = 4;
/** A double click is one move. Only a slower second click, on the same move, is taken as meant. */
const REPEAT_MS = 250;
const SKIP_MS = 5000;

/**
 * One pointer drags, and two pinch.
 * @param {Stage} stage
 * @param {Drive} drive
 */
export function listenToPointer(stage, drive) {
  const canvas = byId("picture");
  const { camera } = stage;
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let dragged = false;
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, { x: offsetX, y: offsetY });
    dragged = pointers.size > 1;
  };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pointers.get(pointerId);
    canvas.classList.toggle("clickable", drive.atPresent && Boolean(stage.commandAt(x, y)));
    if (!last || (!dragged && Math.hypot(x - last.x, y - last.y) < CLICK_SLOP_PIXELS)) return;
    dragged = true;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other) {
      const gap = Math.hypot(last.x - other.x, last.y - other.y) || 1;
      camera.zoom((Math.hypot(x - other.x, y - other.y) || 1) / gap, other.x, other.y);
    } else {
      camera.pan(x - last.x, y - last.y);
    }
    pointers.set(pointerId, { x, y });
  };
  canvas.onpointercancel = canvas.onpointerup = ({ pointerId }) => pointers.delete(pointerId);
  let last = { command: "", timeStamp: 0 };
  canvas.onclick = ({ offsetX, offsetY, detail: clicks, timeStamp }) => {
    const command = (!dragged && drive.atPresent && stage.commandAt(offsetX, offsetY)) || "";
    const repeats = command === last.command && timeStamp - last.timeStamp >= REPEAT_MS;
    last = { command, timeStamp };
    if (command && (clicks < 2 || repeats)) void drive.send(command);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PIXELS : 1);
    camera.zoom(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), event.offsetX, event.offsetY);
  };
  byId("zoom-in").onclick = () => camera.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => camera.zoom(1 / ZOOM_STEP);
  byId("fit").onclick = () => camera.setMode("fit");
  byId("follow").onclick = () => camera.setMode("follow");
}

/**
 * A game's own keys come first while a person drives.
 * @param {Playback} playback
 * @param {Transport} transport
 * @param {Drive} drive
 */
export function listenToKeys(playback, transport, drive) {
  const buttons = new Map(
    [...document.querySelectorAll("button")].flatMap((button) =>
      (button.dataset.keys?.split(" ") ?? []).map((key) => [key, button]),
    ),
  );
  const actions = new Map([
    ["Shift+ArrowLeft", () => playback.seek(playback.time - SKIP_MS)],
    ["Shift+ArrowRight", () => playback.seek(playback.time + SKIP_MS)],
    ["Home", () => playback.seek(0)],
    ["End", () => playback.seek(Infinity)],
    ["ArrowUp", () => transport.shiftSpeed(1)],
    ["ArrowDown", () => transport.shiftSpeed(-1)],
  ]);
  addEventListener("keydown", (event) => {
    const key = event.key === " " ? "Space" : event.key;
    const takers = `.typed, select, dialog${key === "Space" ? ", button, [type=checkbox]" : ""}`;
    const taken = event.target instanceof Element && event.target.closest(takers);
    if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actions.get(event.shiftKey ? `Shift+${key}` : key);
    if (drive.press(event)) event.preventDefault();
    else if (drive.driving && /^(Space|Arrow)/.test(key)) event.preventDefault();
    else if (action || buttons.has(key)) {
      event.preventDefault();
      if (action) action();
      else buttons.get(key)?.click();
    }
  });
  // Space presses a button that the keyboard has reached, but not one that was only clicked.
  addEventListener("click", ({ target, detail: clicks }) => {
    if (clicks && target instanceof Element) target.closest("button")?.blur();
  });
  addEventListener("keyup", ({ code }) => drive.release(code));
  byId("present").onclick = () => document.body.classList.toggle("presenting");
  byId("help").onclick = () => byId("shortcuts", HTMLDialogElement).showModal();
}
