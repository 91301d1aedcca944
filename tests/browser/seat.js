// What a person does to play on the page.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, painted, scratch, startServer, syrtis } from "./harness.js";
import { shows } from "./page-test.js";

export const MAP = "practice.json";

export function writeMap(map) {
  writeFileSync(join(scratch, MAP), JSON.stringify(map));
}

export function shipped(name) {
  return JSON.parse(readFileSync(join(ROOT, "maps", `${name}.json`), "utf8"));
}

/** Serves a map, recording into a folder named after its game. */
export function serve(map, ...options) {
  writeMap(map);
  const recording = ["--record", `${map.game}/`];
  return startServer("--view-at", "0", ...recording, ...options, MAP);
}

/** Reads the rules, and asks for a seat. */
export async function askForSeat(page) {
  await page.click("#drive");
  await page.click("#start");
}

export async function sit(page) {
  await askForSeat(page);
  await page.locator("#command").waitFor();
  await page.locator("#runs .run").first().waitFor();
  return page;
}

/** Once the trial is over, stops the server and verifies what it recorded. */
export async function verify(page, server, folder) {
  await shows(page, "#drive", "Drive");
  assert.equal(await server.stop(), 0);
  const files = readdirSync(join(scratch, folder)).map((file) => join(folder, file));
  assert.match(syrtis("replay", "--verify", ...files), /keyboard.*verified/);
}

/** Where on the page the newest frame has a shape that sends `command`. */
export function placeOf(page, command) {
  return page.evaluate(async (wanted) => {
    const [{ Camera }, { Recording }] = await Promise.all(
      ["camera", "recording"].map((name) => import(`viewer/${name}.js`)),
    );
    const { id } = (await (await fetch("trials")).json()).trials.findLast(({ live }) => live);
    const recording = new Recording();
    recording.receive(new Uint8Array(await (await fetch(`trials/${id}?from=0`)).arrayBuffer()));
    const { shapes } = recording.runs.at(-1).frames.at(-1);
    const { look, numbers } = shapes.find(({ click }) => click === wanted);
    const [x, y] = [0, 1].map((i) => (numbers[i] + numbers[look.kind === "box" ? i + 2 : i]) / 2);
    const { left, top, width, height } = document.querySelector("#picture").getBoundingClientRect();
    const camera = Object.assign(new Camera(), { width, height });
    camera.update(recording.setting.stage, undefined, 0);
    const point = camera.matrix.transformPoint({ x, y });
    return [left + point.x, top + point.y];
  }, command);
}

export const prompt = (page, turn) =>
  page.locator("#messages .sent code", { hasText: `T ${turn * 1000} ` });

/** Clicks the shapes that send these commands, one a turn. */
export async function clickMoves(page, firstTurn, ...commands) {
  for (const [i, command] of commands.entries()) {
    await prompt(page, firstTurn + i).waitFor();
    await painted(page);
    await page.mouse.click(...(await placeOf(page, command)));
  }
}

export async function type(page, words) {
  await page.fill("#command", words);
  await page.press("#command", "Enter");
}
