// Watching trials on the page. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import {
  ROOT,
  exported,
  firstRecording,
  pictureOf,
  pixelsOf,
  record,
  scratch,
  screenshot,
  scrub,
  start,
  startServer,
} from "./harness.js";
import { pageTest, seconds, shows } from "./page-test.js";

const DASH = join(ROOT, "tests/recording/dash.json");
const VERSION_1 = join(ROOT, "tests/recording/version1.jsonl.gz");
const FIRST_COLOUR = [0x4f, 0xd8, 0xff];

pageTest("a live trial plays, and stays on the page after the server has gone", async (visit) => {
  const server = startServer("--once", "--view-at", "0", "--speed", "2", DASH);
  const page = await visit(server.url());
  await shows(page, "#empty", "Waiting for a trial");
  const port = await server.port();
  start("syrtis-bot", "localhost", port);
  await shows(page, "#trials .live", "live");
  await page.locator("#live[aria-pressed=true]").waitFor();
  await page.waitForFunction(() => parseFloat(document.querySelector("#clock").textContent) > 1);
  await screenshot(page, "live");
  assert.ok((await pixelsOf(page, FIRST_COLOUR)) > 20);
  assert.equal((await server.exited)[0], 0);
  await page.locator("#offline").waitFor();
  assert.equal(await page.locator("#runs .good, #runs .bad").count(), 2);
  await page.click("#runs .run");
  await scrub(page, 0);
  await shows(page, "#messages", "T 0 ");
});

pageTest("scrubbing, stepping, plots, marks, layers and the camera", async (visit) => {
  const page = await visit(start("syrtis", "view", "-p", "0", VERSION_1).url());
  await shows(page, "#runs", "home");
  await page.keyboard.press("Home");
  await scrub(page, 0.25);
  assert.equal(await seconds(page), 3);
  const atThree = await pictureOf(page);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#clock", "3.10 s");
  const telemetry = await page.locator("#messages .sent code").first().textContent();
  assert.match(telemetry, /^T 3100 /);
  const speed = parseFloat(await page.locator(".plot .value").first().textContent());
  assert.ok(Math.abs(speed - Number(telemetry.split(" ")[6])) < 0.011);

  await page.locator(".mark").last().click();
  await shows(page, "#result", "timeout");
  await scrub(page, 0.25);
  assert.ok((await pictureOf(page)) === atThree, "a seek back gives the same picture");
  await screenshot(page, "scrubbed");

  const seen = new Set([atThree]);
  const changes = async (what) => {
    assert.equal(seen.size + 1, seen.add(await pictureOf(page)).size, what);
  };
  for (const layer of ["unseen ground", "bot's heat map", "bot's drawings", "vision"]) {
    await page.getByRole("button", { name: layer }).click();
    await changes(layer);
  }
  await page.mouse.move(600, 400);
  await page.mouse.wheel(0, -300);
  await page.locator("#fit[aria-pressed=false]").waitFor();
  await changes("zoom");
  await page.mouse.down();
  await page.mouse.move(700, 450);
  await page.mouse.up();
  await changes("pan");
  await page.keyboard.press("f");
  await changes("follow");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Space");
  assert.equal(await page.inputValue("#speed"), "2");
  await shows(page, "#run-number", "Run 2 of 2");
});

pageTest("an exported race has ghosts, and a link opens it at a moment", async (visit) => {
  record("race/", "-j", "1", "--bot", "champion", "--bot", "field", DASH);
  const other = record("other.gz", "--bot", "field", "rover/first-steps");
  const page = await visit(`${exported("race", other)}#trial=2&run=2&t=1.5`);
  await shows(page, "#run-number", "Run 2 of 2");
  await shows(page, "#clock", "1.50 s");
  assert.equal(await page.locator("#board li").count(), 2);
  assert.ok((await pixelsOf(page, FIRST_COLOUR)) > 20);
  assert.equal(await page.locator("#drive").isVisible(), false);
  await screenshot(page, "ghosts");
  await page.click(".ghost");
  assert.equal(await pixelsOf(page, FIRST_COLOUR), 0);
});

pageTest("a bot's words stay text, live and exported", async (visit) => {
  const attack = "</script><script>alert(1)</script><img src=x onerror=alert(2)>";
  const server = startServer("--view-at", "0", "--lockstep", "--record", "words", DASH);
  const bot = connect(await server.port(), "127.0.0.1");
  bot.resume();
  const nonsense =
    "D heat 0 0 1 0 f;D heat 0 0 1 1e9 f;D circle red 0;D line ffffff 1;D label ffffff 0 0 %;";
  bot.end(`D label ff00ff 0 20 ${encodeURIComponent(attack)};${nonsense}ok;ok;${attack};ok;`);
  await server.printed(/(illegal)/);
  const named = record("<b>.gz", "--bot", "<script>alert(3)<\\script>=field", DASH);
  for (const url of [await server.url(), exported("words", named)]) {
    const page = await visit(url);
    await shows(page, "#runs", "illegal");
    await page.click("#runs .run");
    await scrub(page, 1);
    await shows(page, "#messages", attack);
    await shows(page, "#result", "</script><script>");
    assert.ok((await pixelsOf(page, [255, 0, 255])) > 50, "the label is drawn");
    if (url.startsWith("file:")) await shows(page, "#board", "<script>alert(3)");
    assert.equal(await page.locator("img, b, :is(main, nav, aside) script").count(), 0);
    assert.equal(await page.textContent("#notice"), "");
    await screenshot(page, "words");
  }
});

pageTest("another site's page gets no seat", async (visit) => {
  const url = await start("syrtis", "view", "-p", "0", VERSION_1).url();
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  await new Promise((listening) => site.on("listening", listening));
  const page = await visit(`http://127.0.0.1:${site.address().port}/`);
  await page.evaluate(
    (target) => fetch(`${target}drive/sit`, { method: "POST", mode: "no-cors", body: "1" }),
    url,
  );
  site.close();
  assert.deepEqual(page.problems.splice(0), [`request: ${url}drive/sit`]);
  assert.equal((await (await fetch(`${url}trials`)).json()).trials.length, 1);
});

pageTest("a cut recording plays up to the cut, and a broken scene is named", async (visit) => {
  const lines = gunzipSync(readFileSync(VERSION_1)).toString();
  const cut = lines.slice(0, lines.indexOf('{"t":2100,') + 5);
  writeFileSync(join(scratch, "cut.jsonl"), cut);
  writeFileSync(
    join(scratch, "broken.jsonl"),
    cut.replace(/("t":500,"frame".*"numbers":")\w+/, "$1"),
  );
  const page = await visit(exported("cut.jsonl"));
  await shows(page, "#notice", "cut short");
  await shows(page, "#length", "of 2.00 s");
  await shows(await visit(exported("broken.jsonl")), "#notice", "lacks some of its numbers");
});

pageTest("decoded frames are where the telemetry says", async (visit) => {
  const page = await visit(exported(record("swarm.gz", "--bot", "field", "stampede")));
  const errors = await (
    await firstRecording(page)
  ).evaluate(({ runs }) => {
    return runs.flatMap(({ frames, messages }) =>
      messages.flatMap(({ time, text }) => {
        const [kind, , , x, y] = text.split(" ");
        const focus = frames.findLast((frame) => frame.time === time)?.focus.numbers;
        return kind === "T" ? [Math.hypot(focus[0] - x, focus[1] - y)] : [];
      }),
    );
  });
  assert.ok(errors.length > 100);
  assert.ok(Math.max(...errors) < 0.1, `${Math.max(...errors)} m off`);
});

pageTest("ghosts, labels and heat maps stop at their limits", async (visit) => {
  record("seeds/", "--seeds", "9", "--bot", "field", DASH);
  const page = await visit(exported("seeds"));
  await shows(page, "#board", "field #1");
  assert.equal(await page.locator(".ghost[aria-pressed=true]").count(), 7);
  const drawn = await page.evaluate(async () => {
    const { Drawings, parseSketch } = await import("viewer/drawings.js");
    const label = (length) => parseSketch([`D label ffffff 0 0 ${"a".repeat(length)} ;`]).labels[0];
    const hasHeat = (columns) => {
      const context = document.createElement("canvas").getContext("2d");
      const heatMaps = [{ time: 0, texts: [`D heat 0 0 1 ${columns} ${"f".repeat(columns)} ;`] }];
      new Drawings().paintHeat({ context }, { sketchbooks: [{ heatMaps }] }, 0);
      return context.getImageData(0, 0, 1, 1).data[3] > 0;
    };
    return [label(120).text.length, label(121).text.length, hasHeat(16384), hasHeat(16385)];
  });
  assert.deepEqual(drawn, [120, 120, true, false]);
});

for (const [map, bot, runs] of [
  ["lander:orbit:1", "soonest", 1],
  ["platformer:platforms:1", "grid", 1],
  ["lander/gorge", "champion", 1],
  ["seedlings", "champion", 1],
  ["runes", "champion", 1],
  ["ladders/pets", "champion", 1],
  ["classic", "knuth", 1296],
]) {
  pageTest(`${map} is drawn`, async (visit) => {
    const name = map.replace(/\W/g, "-");
    const page = await visit(exported(record(`${name}.gz`, "--draw", "--bot", bot, map)));
    await page
      .locator("#runs .run")
      .nth(runs - 1)
      .click();
    await scrub(page, 0);
    const first = await pictureOf(page);
    await screenshot(page, `${name}-start`);
    await scrub(page, 0.6);
    assert.ok((await pictureOf(page)) !== first);
    assert.equal(await page.textContent("#notice"), "");
    await screenshot(page, name);
  });
}
