// How smoothly the page plays and pans, and how soon a seek shows. Chromium draws without a GPU
// here. CPU time is that of the page's own thread, which a busy machine does not inflate.
// Arguments pick parts: motion, seeks, list, and long-list, which runs only if it is named.

import { existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import {
  ROOT,
  launch,
  open,
  painted,
  record,
  scratch,
  start,
  startServer,
  stopAll,
} from "./harness.js";

const CROWDED_MAP = join(ROOT, "../shared/rover/maps/community/small-08.wrld");
const FRAMES = 180;
const SEEKS = 60;
const OPENINGS = 5;
const SETTLE_MS = 2000;
const TEN_MINUTES_MS = 600000;

const browser = await launch();

/** Opens recordings, and waits until all of the first has arrived. */
async function view(...recordings) {
  const url = await start("syrtis", "view", "-p", "0", ...recordings).url();
  const page = await open(browser, url, { width: 1920, height: 1080 });
  await page.waitForFunction(() => {
    const runs = document.querySelector("#run-number").textContent.split(" ").at(-1);
    return document.querySelectorAll("#runs .score").length === Number(runs || NaN);
  });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  page.cpuMs = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
  return page;
}

/** Runs `action` in the page before each of `count` frames. */
async function measure(page, title, target, count, action) {
  await painted(page);
  const before = await page.cpuMs();
  const walls = await page.evaluate(`(async () => {
    const walls = [];
    for (let i = 0; i < ${count}; i++) {
      const start = performance.now();
      (${action})(i);
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      walls.push(performance.now() - start);
    }
    return walls.sort((a, b) => a - b);
  })()`);
  const cpu = ((await page.cpuMs()) - before) / count;
  const [median, worst] = [walls[count >> 1], walls[count - 1]].map((ms) => ms.toFixed(1));
  console.log(
    `${title}: ${cpu.toFixed(1)} ms of CPU each (target: ${target}); wall median ${median} ms, worst ${worst} ms`,
  );
}

async function measureMotion(title, map) {
  const page = await view(record(`${title}.gz`, "--bot", "field", map));
  const smooth = "under 16.7";
  // The longest run, so that no frame falls in the still moment after its end.
  const scores = await page.locator("#runs .score").allTextContents();
  const times = scores.map((score) => Number(score.replaceAll(",", "")));
  await page
    .locator("#runs .run")
    .nth(times.indexOf(Math.max(...times)))
    .click();
  await page.keyboard.press("0");
  await page.keyboard.press("Home");
  await measure(page, `${title}, playing, whole map`, smooth, FRAMES, () => {});
  await page.keyboard.press("Home");
  await page.mouse.move(900, 500);
  await page.mouse.down();
  await measure(page, `${title}, playing and panning`, smooth, FRAMES, (i) => {
    const place = { clientX: 900 + 150 * Math.sin(i / 9), clientY: 500 + 90 * Math.cos(i / 13) };
    const move = new PointerEvent("pointermove", { ...place, pointerId: 1, bubbles: true });
    document.querySelector("#picture").dispatchEvent(move);
  });
  await page.mouse.up();
  await page.keyboard.press("f");
  await page.waitForTimeout(SETTLE_MS);
  await page.keyboard.press("Home");
  await measure(page, `${title}, playing, following`, smooth, FRAMES, () => {});
  await page.close();
}

/** The rover drives a wide circle, with sixteen slow Martians far off, until its time is up. */
async function measureSeeks() {
  const map = JSON.parse(readFileSync(join(ROOT, "tests/recording/dash.json"), "utf8"));
  const enemies = Array.from({ length: 16 }, (_, i) => ({
    x: 40 * i - 300,
    y: 300,
    dir: 0,
    speed: 0.001,
  }));
  const runs = [{ vehicle: { x: -200, y: -200 }, enemies }];
  writeFileSync(
    join(scratch, "long.json"),
    JSON.stringify({ ...map, size: 800, runs, timeLimit: TEN_MINUTES_MS }),
  );
  const server = startServer("--once", "--lockstep", "--record", "long.gz", "long.json");
  const bot = connect(await server.port(), "127.0.0.1");
  bot.resume().end(`a;l;${"ok;".repeat(TEN_MINUTES_MS / 100 + 1)}`);
  await server.exited;

  const seek = (i) => {
    const slider = document.querySelector("#timeline");
    slider.value = String(Math.round(slider.max * ((0.99 + i * 0.618) % 1)));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const url = await start("syrtis", "view", "-p", "0", "long.gz").url();
  const walls = [];
  for (let i = 0; i < OPENINGS; i++) {
    const page = await open(browser, url, { width: 1920, height: 1080 });
    // In the first frame after the whole run has arrived.
    walls.push(
      await page.evaluate(`(async () => {
        const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        while (!document.querySelector("#runs .score")) await painted();
        const start = performance.now();
        (${seek})(0);
        await painted();
        return Math.round(performance.now() - start);
      })()`),
    );
    await page.close();
  }
  console.log(
    `a seek to the end of a ten-minute run, on opening: ${walls.join(", ")} ms (target: under 100)`,
  );
  const page = await view("long.gz");
  await measure(page, "later seeks", "under 100", SEEKS, seek);
  await page.close();
}

/** From the start of the command, with the browser already open. */
async function measureList(count) {
  const maps = ["first-steps", "canyon", "stampede", "rock-garden"];
  const samples = maps.map((map) => record(`${map}-${count}.gz`, "--bot", "field", map));
  const folder = join(scratch, String(count));
  mkdirSync(folder);
  for (let i = 0; i < count; i++)
    linkSync(join(scratch, samples[i % maps.length]), join(folder, `${i}.jsonl.gz`));
  const page = await open(browser, "about:blank", { width: 1920, height: 1080 });
  await page.waitForTimeout(SETTLE_MS);
  const begun = performance.now();
  const since = () => `${(performance.now() - begun).toFixed(0)} ms`;
  const url = await start("syrtis", "view", "-p", "0", folder).url();
  await page.goto(url);
  await page.waitForFunction(() => document.querySelector(".trial .outcome"));
  await painted(page);
  console.log(
    `a list of ${await page.textContent("#trial-count")} opens in ${since()}`,
  );
  await page.keyboard.press("Space");
  while ((await (await fetch(`${url}trials`)).text()).includes('"unread"'))
    await page.waitForTimeout(count / 20);
  console.log(`the last one's outcomes are read after ${since()}`);
  await page.close();
}

const parts = {
  async motion() {
    if (existsSync(CROWDED_MAP)) await measureMotion("small-08", CROWDED_MAP);
    else console.log("small-08 is skipped: ../shared is absent");
  },
  seeks: measureSeeks,
  list: () => measureList(1000),
  "long-list": () => measureList(10000),
};
const named = process.argv.slice(2);
for (const name of named.length ? named : ["motion", "seeks", "list"]) await parts[name]();
await browser.close();
await stopAll();
