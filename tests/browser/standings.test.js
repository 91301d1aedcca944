// The standings of a large round on a phone and a projector, and a live page that is left open.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch, screenshot, start, syrtis } from "./harness.js";
import { pageTest, shows } from "./page-test.js";

const PHONE = { width: 390, height: 844 };
const PROJECTOR = { width: 1920, height: 1080 };
const MARKUP = "<img src=x onerror=alert(1)>";
const TEAMS = [MARKUP, "W".repeat(100), ...Array.from({ length: 38 }, (_, i) => `Team ${i + 10}`)];
const MAPS = Array.from({ length: 12 }, (_, i) => {
  const map = { game: "mastermind", pegs: 2, colours: 3, guesses: 8 + i, secrets: 1 };
  writeFileSync(join(scratch, `map-${i}.json`), JSON.stringify(map));
  return `map-${i}.json`;
});

/** Gives each team's token. */
function register(store) {
  const lines = syrtis("host", "--store", store, ...TEAMS.flatMap((team) => ["--team", team]));
  return new Map([...lines.matchAll(/^token (\w+) (.*)$/gm)].map((line) => [line[2], line[1]]));
}

async function host(store, ...args) {
  const server = start("syrtis", "host", "--store", store, "-p", "0", ...args, ...MAPS);
  const url = await server.printed(/standings at (\S+)\n/);
  const port = String(await server.port());
  const play = (token, ...options) =>
    syrtis("connect", "--token", token, ...options, "127.0.0.1", port);
  return { server, url, play };
}

/** Makes up a result for each team and map, since playing them all would take a while. */
function fill(store) {
  const sql = `
    INSERT INTO trials SELECT maps.id, seed, entries.id, 0, 0, 100 * entries.id + maps.id, 1, 0, 0,
      NULL, NULL FROM entries, maps JOIN seeds ON map_name = maps.name;
    INSERT INTO seats SELECT id, 0, first_entry, 100000 + id * id * 7919 % 90001, '', NULL, 0,
      '[]', NULL, id FROM trials;`;
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  execFileSync("python3", ["-c", script, store, sql], { cwd: scratch });
}

/** Scrolls whatever it takes to bring a table's last cell into view. */
function scrollToCorner(page, section) {
  const corner = page.locator(`${section} tbody tr:last-child > :last-child`);
  return corner.evaluate((cell) => cell.scrollIntoView({ block: "end", inline: "end" }));
}

/** Whether the middle of an element is on the screen, with nothing over it. */
function isInView(page, selector) {
  return page.locator(selector).evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

const scrollsSideways = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > document.documentElement.clientWidth);

pageTest(
  "40 teams by 12 maps keep their names and headings in view on any screen",
  async (open) => {
    register("large.db");
    const { url } = await host("large.db");
    fill("large.db");
    writeFileSync(
      join(scratch, "large.html"),
      syrtis("standings", "--html", "--reveal", "large.db"),
    );
    const pages = { live: url, report: pathToFileURL(join(scratch, "large.html")).href };
    for (const [name, address] of Object.entries(pages)) {
      const page = await open(address);
      for (const size of [PHONE, { width: 1400, height: 850 }, PROJECTOR]) {
        await page.setViewportSize(size);
        for (const section of ["#ranks", "#cross-table", "#by-map"]) {
          await scrollToCorner(page, section);
          const where = `${section} of the ${name} page at ${size.width} px`;
          for (const cell of [
            "thead th:last-child",
            "tbody tr:last-child .name",
            "tbody tr:last-child > :last-child",
          ])
            assert.ok(await isInView(page, `${section} ${cell}`), `${cell} in ${where}`);
          assert.ok(!(await scrollsSideways(page)), where);
        }
        if (size === PHONE || size === PROJECTOR)
          await screenshot(page, `standings-${name}-${size.width}`);
      }
      const { width } = await page.locator("#by-map table").boundingBox();
      assert.ok(width > 0.9 * PROJECTOR.width && width < PROJECTOR.width);
    }
  },
);

pageTest("the live page updates in place, and rides out a restart of the host", async (open) => {
  const tokens = register("live.db");
  const first = await host("live.db");
  const page = await open(first.url);
  await page.setViewportSize(PHONE);
  await scrollToCorner(page, "#by-map");
  const box = await page.locator("#by-map .box").elementHandle();
  const position = () =>
    box.evaluate((same) => [
      same.isConnected,
      Math.round(same.getBoundingClientRect().top),
      same.scrollLeft,
      same.scrollTop,
    ]);
  const before = await position();
  assert.ok(before[2] > 0 && before[3] > 0);

  first.play(tokens.get("Team 10"), "--all", "--bot", "champion");
  await shows(page, "#ranks tbody tr:first-child", /Team 10.*12 of 12/);
  await first.server.stop();
  await page.locator("#offline").waitFor();
  await screenshot(page, "standings-offline");
  assert.equal(await page.locator("#ranks tbody tr").count(), TEAMS.length);

  const second = await host("live.db", "--page-port", new URL(first.url).port);
  second.play(tokens.get("Team 11"), "--bot", "champion");
  await shows(page, "#ranks tbody tr:nth-child(2)", /Team 11.*1 of 12/);
  await page.locator("#offline").waitFor({ state: "hidden" });
  assert.deepEqual(await position(), before);
});

pageTest("a team's page marks the attempt that counts", async (open) => {
  const token = register("attempts.db").get(MARKUP);
  const { url, play } = await host("attempts.db", "--attempts", "2");
  play(
    token,
    "--all",
    "--stdio",
    "plain",
    "--start-time",
    "0",
    "--bot",
    "echo guess ZZ; cat >/dev/null",
  );
  const page = await open(url);
  await page.locator("#ranks a", { hasText: MARKUP }).click();
  await shows(page, "h2", MARKUP);
  play(token, "--bot", "champion");
  await shows(page, ".trials tr:nth-child(2)", "2 of 2 counts");
  assert.equal(await page.textContent(".trials tbody tr:first-child .attempt"), "1 of 2");
  await page.setViewportSize(PHONE);
  assert.ok(!(await scrollsSideways(page)));
  await screenshot(page, "standings-attempts");
});

pageTest("a report's cross-table has words, and a name leads to its games", async (open) => {
  const bots = ["ada=champion", "bob=champion", "cat=false"].flatMap((bot) => ["--bot", bot]);
  syrtis("tournament", "--store", "duels.db", "--no-confine", ...bots, "tictactoe/standard");
  syrtis("standings", "--site", "site", "duels.db");
  const page = await open(pathToFileURL(join(scratch, "site/index.html")).href);
  const cells = await page.locator("#cross-table tbody td:not(.rank)").allTextContents();
  assert.deepEqual(
    cells.map((cell) => cell.replace(/\s/, " ").trim()),
    ["", "drew 2", "won 2", "drew 2", "", "won 2", "lost 2", "lost 2", ""],
  );
  await page.locator("#cross-table a", { hasText: "cat" }).click();
  await shows(page, "details[open] td", "lost to bob, playing second");
});
