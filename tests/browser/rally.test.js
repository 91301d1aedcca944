// Watching a race of two seats. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import {
  ROOT,
  exported,
  firstRecording,
  pixelsOf,
  record,
  scratch,
  screenshot,
  scrub,
  startServer,
  syrtis,
} from "./harness.js";
import { pageTest, shows } from "./page-test.js";

const BLUE = [0x45, 0xc4, 0xff];
const YELLOW = [0xff, 0xe3, 0x46];

/** Plays a race between two bots that send their replies ahead, and gives the server's address. */
async function scripted(map, ...scripts) {
  const corners = [
    [-30, -30],
    [30, -30],
    [30, 30],
    [-30, 30],
  ];
  const beacons = corners.map(([x, y]) => ({ x, y }));
  writeFileSync(join(scratch, "square.json"), JSON.stringify({ game: "rally", beacons, ...map }));
  const server = startServer("--view-at", "0", "--lockstep", "square.json");
  for (const script of scripts) {
    const bot = connect(await server.port(), "127.0.0.1").resume();
    await new Promise((sent) => bot.write(script + "ok;".repeat(100), sent));
  }
  return server.url();
}

pageTest("a whole race shows its teams, laps, lead and winner", async (visit) => {
  const race = record("race/", "-j", "1", "--bot", "<b>racer=racer", "--bot", "novice", "paddock");
  const page = await visit(exported(race));
  await shows(page, "#standings", /<b>racer.*lap 1 of 3.*novice.*lap 1 of 3/);
  assert.equal(await page.locator(".ghost").count(), 0);
  await page.locator("#follow[aria-pressed=true]").waitFor();
  for (const share of [0.2, 0.5, 0.9]) {
    await scrub(page, share);
    for (const colour of [BLUE, YELLOW]) assert.ok((await pixelsOf(page, colour)) > 200);
    assert.equal(await page.textContent("#verdict"), "");
    await screenshot(page, `rally-${share}`);
  }
  await shows(page, "#standings li:first-child", /lap 3 of 3\+\d+ m/);
  await scrub(page, 1);
  await shows(page, "#verdict", /^<b>racer wins by [\d.]+ m$/);
  await shows(page, "#standings li:first-child", "finished");
  await screenshot(page, "rally-end");
  await page.locator(".trial").nth(1).click();
  await shows(page, "#standings", /novice.*<b>racer/);
});

pageTest("the camera holds every moving rover through a race, and never jerks", async (visit) => {
  syrtis("new-bot", "--game", "rally", "--lang", "javascript", "kit");
  const race = record("laps/", "-j", "1", "-b", "a=kit/run", "-b", "b=kit/run", "rally:craters:1");
  const page = await visit(exported(race));
  const { outside, jerk, samples } = await (
    await firstRecording(page)
  ).evaluate(async ({ runs: [run], leap, setting }) => {
    const [{ Camera }, { viewAt }] = await Promise.all(
      ["camera", "bodies"].map((name) => import(`viewer/${name}.js`)),
    );
    const camera = Object.assign(new Camera(), { width: 900, height: 700 });
    camera.setInsets({ top: 80, bottom: 0 });
    camera.setMode("follow", false);
    const driving = run.frames[0].shapes
      .map(({ look }) => look)
      .filter(({ kind }) => kind === "body");
    const found = { outside: 0, jerk: 0, samples: 0 };
    for (let time = 0, last; time < run.end; time += 16, found.samples++) {
      const shapes = run.shapesAt(time, leap, false);
      camera.update(setting.stage, undefined, 16, viewAt(run.frames, time, shapes));
      // A rover that waits after a fall has another look, and the camera takes a moment to reach it.
      for (const { numbers } of shapes.filter(({ look }) => driving.includes(look))) {
        const { x, y } = camera.matrix.transformPoint({ x: numbers[0], y: numbers[1] });
        found.outside += x < 20 || x > 880 || y < 100 || y > 680;
      }
      const middle = camera.matrix.transformPoint({ x: 0, y: 0 });
      if (last) found.jerk = Math.max(found.jerk, Math.hypot(middle.x - last.x, middle.y - last.y));
      last = middle;
    }
    return found;
  });
  assert.ok(samples > 1000);
  assert.equal(outside, 0);
  assert.ok(jerk < 12, `${jerk} pixels in one frame`);
});

pageTest("collisions and falls are marked, and a time-out is told", async (visit) => {
  const craters = [1, -1].map((side) => ({ x: 8 * side, y: 30 * side, r: 7 }));
  const clash = `drive aR aL;${"ok;".repeat(8)}drive b- b-;`;
  const page = await visit(scripted({ timeLimit: 4000, craters }, clash, "drive a- --;"));
  await page.locator(".mark").nth(2).waitFor();
  const titles = await page
    .locator(".mark")
    .evaluateAll((marks) => marks.map(({ title }) => title));
  assert.match(
    titles.join("|"),
    /^collision at .*\|client-2: fall at .*\|client-. wins .*as time runs out at 4.00 s$/,
  );
  await page.locator(".mark").first().click();
  await shows(page, "#clock", titles[0].split(" at ")[1]);
  await screenshot(page, "rally-collision");
});

pageTest("every recording of release 0.1.0 still plays", async (visit) => {
  const folder = join(ROOT, "tests/released/0.1.0");
  const count = readdirSync(folder).filter((name) => name.endsWith(".jsonl.gz")).length;
  const page = await visit(exported(folder));
  assert.ok(count > 5);
  for (let i = 0; i < count; i++) {
    await page.locator(".trial").nth(i).click();
    await page.locator(".trial[aria-pressed=true]", { hasText: `#${i + 1} ` }).waitFor();
    await scrub(page, 1);
    await page.locator("#result .outcome").first().waitFor();
    assert.equal(await page.textContent("#notice"), "");
    assert.equal(await page.locator("#standings").isVisible(), false);
  }
});
