// Finding a trial, following a race, sharing a view, and doing so on a phone or a projector.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import {
  ROOT,
  exported,
  painted,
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
import { sit } from "./seat.js";

const FIRST_COLOUR = [0x4f, 0xd8, 0xff];
const PHONE = { width: 390, height: 844 };

/** Straight ahead lies home in the first run, and a crater in the second. */
function writeCourse(name, timeLimit) {
  const dash = JSON.parse(readFileSync(join(ROOT, "tests/recording/dash.json"), "utf8"));
  const runs = [0, 90].map((dir) => ({ vehicle: { x: -40, y: 0, dir }, enemies: [] }));
  const craters = [{ x: -40, y: 8, r: 2 }];
  writeFileSync(
    join(scratch, name),
    JSON.stringify({ ...dash, size: 200, timeLimit, craters, boulders: [], runs }),
  );
  return name;
}

/** A bot that answers every `T` alike. */
function steady(name, reply) {
  const source = `const server = require("net").connect(process.argv[3], process.argv[2]);
server.on("data", (data) => server.write("${reply}".repeat(String(data).split(/(?:^|;)T /).length - 1)));`;
  writeFileSync(join(scratch, `${name}.js`), source);
  return ["--bot", `${name}=./${name}.js`];
}

const bots = [...steady("rash", "a;ok;"), ...steady("idle", "ok;"), "--bot", "field"];
const courses = [writeCourse("near.json", 12000), writeCourse("far.json", 13000)];
const folder = record("trials/", "-j", "1", ...bots, ...courses);
writeFileSync(join(scratch, folder, "empty.jsonl.gz"), "");

const names = (page, list) => page.locator(`${list} .name`).allTextContents();
const row = (page, bot, map) => page.locator(".trial", { hasText: new RegExp(`^${bot}.*${map}`) });
async function pick(page, bot, run) {
  await row(page, bot, "near").click();
  await page.click(`#runs .run:nth-child(${run})`);
  await shows(page, "#length", "of 12.00 s");
}

pageTest("the list shows outcomes, and sorts and filters by them", async (visit) => {
  const view = start("syrtis", "view", "-p", "0", folder);
  await view.printed(/empty.jsonl.gz: is empty.*(left out)/);
  for (const url of [await view.url(), exported(folder)]) {
    const page = await visit(url);
    await page.locator(".trial .bad").nth(3).waitFor();
    assert.match(await row(page, "rash", "near").textContent(), /1 home, 1 crater$/);
    await page.selectOption("#order", "failures");
    await painted(page);
    assert.deepEqual(await names(page, "#trials"), [
      "idle",
      "idle",
      "rash",
      "rash",
      "field",
      "field",
    ]);
    await screenshot(page, "list");
    await page.selectOption("#by-outcome", "any failure");
    await shows(page, "#trial-count", "4 of 6");
    await page.selectOption("#by-outcome", "crater");
    await page.selectOption("#by-map", "far");
    await shows(page, "#trial-count", "1 of 6");
    await page.click(".trial");
    await shows(page, "#run-number", "Run 2 of 2");
    await page.selectOption("#by-bot", "field");
    await page.getByText("No trial matches").waitFor();
    await page.click("#show-all");
    await page.fill("#filter", "TIMEOUT near");
    await shows(page, "#trial-count", "1 of 6");
  }
});

pageTest("the board goes by progress, colours stay, and ghosts can be stepped", async (visit) => {
  const page = await visit(exported(folder));
  const colours = () =>
    page
      .locator("#board li")
      .evaluateAll((rows) =>
        rows.map(({ children: [dot, name] }) => `${name.textContent} ${dot.style.backgroundColor}`),
      );
  await pick(page, "rash", 2);
  await scrub(page, 0.35);
  await shows(page, "#result", "crater");
  assert.deepEqual(await names(page, "#board"), ["field", "idle", "rash"]);
  await screenshot(page, "board");
  const [before, time] = [await colours(), await seconds(page)];
  await page.keyboard.press("ArrowRight");
  await painted(page);
  assert.ok((await seconds(page)) > time);
  await row(page, "idle", "near").focus();
  await page.keyboard.press("Space");
  await page.locator(".trial[aria-pressed=true]:focus", { hasText: "idle" }).waitFor();
  assert.deepEqual(await colours(), before);
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

pageTest("a link brings back the whole view, in a new tab or an open one", async (visit) => {
  const url = await start("syrtis", "view", "-p", "0", folder).url();
  const page = await visit(url);
  await pick(page, "rash", 2);
  await page
    .locator("li", { has: row(page, "field", "near") })
    .locator(".ghost")
    .click();
  await page.getByRole("button", { name: "vision" }).click();
  await page.mouse.move(600, 400);
  await page.mouse.down();
  await page.mouse.move(700, 450);
  await page.mouse.up();
  await scrub(page, 0.75);
  await page.click("#link");
  await shows(page, "#toast", /Link copied|in the address bar/);
  const link = await page.evaluate(() => location.href);
  assert.match(link, /run=2&t=9&ghosts=\d&hide=vision&camera=free,/);

  const other = await visit(url);
  for (const tab of [await visit(link), other, other]) {
    if (tab === other) {
      await pick(tab, "field", 1);
      await tab.click("#fit");
      await tab.evaluate((address) => (location.href = address), link);
    }
    await shows(tab, "#clock", "9.00 s");
    await shows(tab, "#length", "of 12.00 s");

    await tab.click("#link");
    assert.equal(await tab.evaluate(() => location.href), link);
    await tab.locator(".chip[aria-pressed=false]", { hasText: "vision" }).waitFor();
  }
  await other.evaluate(() => (location.hash = "trial=99"));
  await shows(other, "#notice", "The link names no trial");
  await shows(await visit(link.replace(/key=.*/, "key=other")), "#notice", "names no trial");
  await shows(
    await visit(`${url}#trial=1&run=70&t=1e9&camera=free,0,x`),
    "#run-number",
    "Run 2 of 2",
  );
});

pageTest("Live leads to any live trial, and another command clears the page", async (visit) => {
  const server = startServer("--view-at", "0", "--lockstep", "--think-time", "600", "near.json");
  const play = async (replies) => {
    const bot = connect(await server.port(), "127.0.0.1").resume();
    bot.on("error", () => {}).write("ok;".repeat(replies));
    return bot;
  };
  const url = await server.url();
  const page = await visit(url);
  const stalled = await play(30);
  await shows(page, "#length", "of 3.00 s");
  await scrub(page, 0.5);
  await page.click("#link");
  await shows(await visit(await page.evaluate(() => location.href)), "#clock", "1.50 s");
  for (let i = 0; i < 5; i++) (await play(1)).end();
  await shows(page, "#trial-count", "6");
  await page.locator(".trial", { hasText: "#4 " }).click();
  await page.click("#live");
  await page.locator(".trial[aria-pressed=true]", { hasText: "#1 " }).waitFor();
  await shows(page, "#clock", "3.00 s");
  stalled.end();
  await page.locator("#live").waitFor({ state: "hidden" });
  await (await visit(url)).locator(".trial[aria-pressed=true]", { hasText: "#6 " }).waitFor();

  await scrub(page, 0.5);
  await page.fill("#filter", "client-3");
  await server.stop();
  const next = startServer("--view-at", new URL(url).port, "tictactoe");
  await page.getByText("Waiting for a trial").waitFor();
  assert.equal(await page.textContent("#title"), "");
  for (let i = 0; i < 2; i++) start("syrtis-bot", "localhost", await next.port());
  await shows(page, "#trials", "draw : draw");
});

/** Whether the middle of an element can be touched, once it is scrolled to. */
const isReachable = (element) => {
  element.scrollIntoView({ block: "center" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
};

pageTest("a phone reaches everything, and no card covers another", async (visit) => {
  const server = startServer("--view-at", "0", "near.json");
  const page = await visit(server.url());
  await page.setViewportSize(PHONE);
  start("syrtis-bot", "localhost", await server.port());
  await shows(page, "#runs", "home");
  await sit(page);
  await shows(page, "#board", "keyboard");
  await screenshot(page, "phone-driving");
  const parts =
    "#link, #fit, #timeline, #live, #step-on, .key, .trial, .run, .chip, .chart, #messages";
  for (const part of await page.locator(parts).all())
    assert.ok(
      await part.evaluate(isReachable),
      await part.evaluate((element) => element.outerHTML),
    );
  assert.ok((await page.locator("#timeline").boundingBox()).width > 300);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await page.click("#drive");
  await shows(page, "#result", "disconnected");
  const boxes = [];
  for (const card of ["#camera", "#picture", "#result", "#board"])
    boxes.push(await page.locator(card).boundingBox());
  for (let i = 1; i < boxes.length; i++)
    assert.ok(boxes[i].y + 1 >= boxes[i - 1].y + boxes[i - 1].height);
});

pageTest("a projector gets large name tags", async (visit) => {
  const page = await visit(`${exported(folder)}#trial=1&run=2&t=3&hide=trails`);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await shows(page, "#board", "to go");
  const small = await pixelsOf(page, FIRST_COLOUR);
  const picture = await pictureOf(page);
  await page.keyboard.press("p");
  assert.notEqual(await pictureOf(page), picture);
  assert.ok((await pixelsOf(page, FIRST_COLOUR)) > 3 * small);
  await screenshot(page, "projector");
});
