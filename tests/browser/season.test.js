// A team's whole path through a season, and what everyone else sees of it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch, screenshot, start, syrtis } from "./harness.js";
import { pageTest, shows } from "./page-test.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SIZES = [
  { width: 390, height: 844 },
  { width: 1920, height: 1080 },
];

async function startSeason(store, teams, ...args) {
  const named = teams.flatMap((team) => ["--team", team]);
  const options = ["--store", store, "-p", "0", "-j", "1", "--upload-gap", "0", ...named];
  const server = start("syrtis", "season", ...options, ...args);
  const url = await server.printed(/^season at (\S+)\n/);
  const tokens = [];
  for (const team of teams) {
    const quoted = team.replace(/\W/g, "\\$&");
    tokens.push(await server.printed(new RegExp(`token (\\w+) ${quoted}\n`)));
  }
  return { server, url, tokens };
}

/** Plays the first empty cell, and prints and draws its own word. */
const bot = (word) => `
const server = require("net").connect(process.argv[3], process.argv[2]);
let rest = "";
server.on("data", (data) => {
  const messages = (rest + data).split(";");
  rest = messages.pop();
  for (const [kind, , board] of messages.map((message) => message.trim().split(" "))) {
    if (kind !== "T") continue;
    console.error(${JSON.stringify(`${word} ${MARKUP}`)});
    server.write("D label ffffff 1 1 ${word};mark " + board.indexOf(".") + ";");
  }
});`;

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, contents]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([contents], fileName));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

const showsVersion = (page, version, state) =>
  shows(page, "#versions tr", new RegExp(`^v${version}.*${state}`));

async function fitsEveryScreen(page, name) {
  for (const size of SIZES) {
    await page.setViewportSize(size);
    await page.evaluate(() => scrollTo(0, 0));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await screenshot(page, `season-${name}-${size.width}`);
  }
}

/** The lines of the recording in the viewer that a link opens. */
async function watch(page, link) {
  const [viewer] = await Promise.all([page.waitForEvent("popup"), link.click()]);
  await shows(viewer, "#clock", "turn");
  const lines = await viewer.evaluate(() => {
    const packed = atob(document.querySelector("script.recording").textContent);
    const bytes = new Blob([Uint8Array.from(packed, (char) => char.charCodeAt(0))]).stream();
    return new Response(bytes.pipeThrough(new DecompressionStream("gzip"))).text();
  });
  await viewer.close();
  return lines;
}

pageTest("a team signs in, sends bots, follows its games and sees the final", async (open) => {
  const options = ["--bot", "champion", "tictactoe/standard"];
  const { url, tokens } = await startSeason("path.db", ["Dust", MARKUP], ...options);
  const page = await open(url);
  await shows(page, "#ranking", "champion");
  await page.click("#to-team");
  await page.fill("#token", "wrong");
  await page.press("#token", "Enter");
  await shows(page, "#sign-in-error", "not the token");
  await fitsEveryScreen(page, "sign-in");
  await page.fill("#token", tokens[0]);
  await page.press("#token", "Enter");
  await shows(page, "#team-name", "Dust");
  await fitsEveryScreen(page, "new-team");

  const [kit] = await Promise.all([page.waitForEvent("download"), page.click("text=Python")]);
  const buffer = readFileSync(await kit.path());
  await page.setInputFiles("#file", { name: kit.suggestedFilename(), mimeType: "", buffer });
  await showsVersion(page, 1, "playing");
  await shows(page, "#log", /What runs: tictactoe-bot\/run[^]*Accepted/);

  await drop(page, `${MARKUP}.c`, `#error ${MARKUP}`);
  await showsVersion(page, 2, "rejected");
  await shows(page, "#log", MARKUP);
  await showsVersion(page, 1, "playing");

  const rival = await open(`${url}#token=${tokens[1]}`);
  await shows(rival, "#team-name", MARKUP);
  assert.equal(rival.url(), `${url}#team`);
  await drop(rival, "bot.js", bot("theirs"));
  await showsVersion(rival, 1, "playing");
  await drop(page, "bot.js", bot("ours"));
  await showsVersion(page, 3, "playing");
  await showsVersion(page, 1, "replaced");
  await shows(page, "#team-standing", /Rank \d with version 3.*interval is \d+ to \d+/);
  await shows(page, "#games li", /You (beat|lost to|drew with)/);

  await page.locator("#rivals tr", { hasText: MARKUP }).getByText("Challenge").click();
  await shows(page, "#challenge-news", `You have challenged ${MARKUP}`);
  const game = page.locator("#games li", { hasText: MARKUP }).filter({ hasText: "unrated" });
  await game.waitFor();
  syrtis("season", "--store", "path.db", "--renew", MARKUP);
  await shows(rival, "#sign-in-error", "not the token");
  await fitsEveryScreen(page, "team");

  const lines = await watch(page, game.getByText("Watch"));
  assert.ok(lines.includes("1 1 ours") && !lines.includes("theirs"));
  await game.getByText("Output").click();
  await shows(page, "#output", `ours ${MARKUP}`);
  await fitsEveryScreen(page, "output");
  await page.keyboard.press("Escape");

  await page.click("text=Go back");
  await showsVersion(page, 4, "playing");
  await shows(page, "#versions tr", /^v4tictactoe-python.zip/);

  await page.click("#to-leaderboard");
  await shows(page, "#ranking tr.own", "Dustv4");
  await shows(page, "#leaders .legend", MARKUP);
  const publicLines = await watch(page, page.locator("#close-games a").first());
  assert.ok(publicLines.includes('"frame"') && !publicLines.includes('"from"'));
  await fitsEveryScreen(page, "leaderboard");

  syrtis("season", "--store", "path.db", "--until", "now", "--final-rounds", "1");
  await shows(page, "#ranking-heading", "Final result");
  await page.click("#to-team");
  await page.locator("#team").waitFor();
  assert.ok(await page.isHidden("#send-section"));
  await page.click("#sign-out");
  await page.locator("#sign-in").waitFor();

  syrtis("standings", "--site", "public", "path.db");
  const site = await open(pathToFileURL(join(scratch, "public/index.html")).href);
  await shows(site, "#status", "The season is over");
  await shows(site, "#ranking", MARKUP);
  assert.ok(!(await watch(site, site.locator("#close-games a").first())).includes('"from"'));
  await fitsEveryScreen(site, "export");
});

pageTest("a team types a script, is shown its mistakes, and gets it playing", async (open) => {
  const { url, tokens } = await startSeason("script.db", ["Dust", "Rust"], "tictactoe/standard");
  const page = await open(`${url}#token=${tokens[0]}`);
  const hasText = (pattern) =>
    page.waitForFunction(
      (source) => new RegExp(source).test(document.querySelector("#source").value),
      pattern.source,
    );
  await page.click("text=write a script here");
  await hasText(/^# Wins if it can/);
  await page.click("#send-script");
  await shows(page, "#script-news", "Version 1 is accepted");

  await page.fill("#source", "");
  await page.keyboard.type("on-message words:\nwhile true: # for ever\nrep 9000 0\n");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.type(`"${MARKUP}"`);
  const typed = `on-message words:\n\twhile true: # for ever\n\t\trep 9000 0\n\t"${MARKUP}"`;
  assert.equal(await page.inputValue("#source"), typed);
  await page.keyboard.press("Control+Enter");
  await shows(page, "#script-news", /rejected: .*bot\.deja:3: "rep": over the limit of \d+ values/);
  await showsVersion(page, 1, "playing");
  await page.click("text=Go to line 3");
  await fitsEveryScreen(page, "editor");
  await page.keyboard.press("Tab");
  await hasText(/\n\t\t\trep 9000 0\n/);
  await page.keyboard.type(`\t\tRaise :error "${MARKUP}"`);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "SUMMARY");
  await page.click("#send-script");
  await shows(page, "#script-news", `bot.deja:3: "Raise": ${MARKUP}`);

  await page.reload();
  await hasText(/Raise :error/);
  await page.click("#start-again");
  await hasText(/^# Wins if it can/);
  await page.keyboard.press("Control+z");
  await hasText(/Raise :error/);
  await page.click("#sign-out");
  await page.fill("#token", tokens[1]);
  await page.press("#token", "Enter");
  await shows(page, "#team-name", "Rust");
  assert.equal(await page.inputValue("#source"), "");
});

pageTest("a page says when it is too soon to send, and when the server is gone", async (open) => {
  const gap = ["--upload-gap", "900"];
  const { server, url, tokens } = await startSeason("gap.db", ["Dust"], ...gap, "tictactoe");
  const page = await open(`${url}#token=${tokens[0]}`);
  await shows(page, "#team-name", "Dust");
  await drop(page, "bot.js", bot("ours"));
  await showsVersion(page, 1, "playing");
  await drop(page, "bot.js", bot("ours"));
  await shows(page, "#upload-news", "every 900 s");
  assert.equal(await server.stop(), 0);
  await shows(page, "#trouble", "cannot be reached");
});
