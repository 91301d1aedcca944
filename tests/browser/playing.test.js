// A person plays each game on the page. Screenshots go to build/screenshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { pixelsOf, record, scratch, screenshot, start } from "./harness.js";
import { pageTest, shows } from "./page-test.js";
import {
  MAP,
  askForSeat,
  clickMoves,
  prompt,
  serve,
  shipped,
  sit,
  type,
  verify,
  writeMap,
} from "./seat.js";

function gaugeWithin(page, name, least, most) {
  return page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll(".plot figcaption")].some(({ firstChild, lastChild }) => {
        const value = parseFloat(lastChild.textContent);
        return firstChild.textContent === wanted[0] && value >= wanted[1] && value <= wanted[2];
      }),
    [name, least, most],
  );
}

pageTest("the keyboard drives the rover against a ghost", async (visit) => {
  const runs = [{ vehicle: { x: -200, y: 200 }, enemies: [] }];
  writeMap({ game: "rover", size: 500, timeLimit: 600000, craters: [], boulders: [], runs });
  const ghost = record("ghost.gz", "--bot", "field", MAP);
  const view = start("syrtis", "view", "-p", "0", "--record", "drives", ghost);
  const page = await visit(view.url());
  await shows(page, "#runs", "home");
  await page.click("#drive");
  await shows(page, "#guide", /Drive to the green home.*accelerate/s);
  await screenshot(page, "play-guide");
  await page.click("#start");
  await shows(page, "#keys", "accelerate");
  await page.keyboard.down("ArrowUp");
  await page.keyboard.down("ArrowLeft");
  await shows(page, "#messages", / aL /);
  await page.keyboard.up("ArrowLeft");
  await shows(page, "#messages li:nth-child(-n+2)", / a- /);
  assert.deepEqual(await page.locator("#board .name").allTextContents(), ["field", "keyboard"]);
  await screenshot(page, "play-rover");
  await type(page, "nonsense");
  await shows(page, "#refusal", 'Illegal command "nonsense": a command is a or b');
  await page.getByRole("button", { name: "hard right" }).hover();
  await page.mouse.down();
  await page.locator("#refusal").waitFor({ state: "hidden" });
  await page.mouse.move(600, 400);
  await shows(page, "#messages li:nth-child(-n+2)", / aR /);
  await page.mouse.up();
  await shows(page, "#messages li:nth-child(-n+2)", / a- /);
  await page.keyboard.down("ArrowRight");
  await shows(page, "#messages li:nth-child(-n+2)", / ar /i);
  // A reload keeps the seat, and lets go of the keys that were held.
  await page.reload();
  await shows(page, "#seat-state", "You are playing");
  await shows(page, "#messages li:nth-child(-n+2)", / -- /);
  await page.click("#drive");
  await shows(page, "#runs", "disconnected");
  await verify(page, view, "drives");
});

pageTest("the keyboard flies the lander, and rolls from one key to another", async (visit) => {
  const map = shipped("lander/first-landing");
  // High and feeble, so that the flight outlasts the slowest browser.
  const rocket = { ...map.rocket, thrust: 100, fuel_flow: 0.1 };
  const server = serve({ ...map, gravity: 0.01, rocket, start: { x: 600, y: 300 } });
  const page = await sit(await visit(server.url()));
  await gaugeWithin(page, "power", 0, 0);
  assert.ok((await pixelsOf(page, [0xe8, 0xb4, 0x3a])) > 5, "the rocket's tank");
  await screenshot(page, "play-countdown");
  await page.keyboard.down("ArrowUp");
  await gaugeWithin(page, "power", 100, 100);
  await page.keyboard.down("ArrowLeft");
  await gaugeWithin(page, "tilt", 20, 180);
  await screenshot(page, "play-lander");
  await page.keyboard.up("ArrowUp");
  await gaugeWithin(page, "power", 0, 0);
  await page.keyboard.down("ArrowRight");
  await page.keyboard.up("ArrowLeft");
  await gaugeWithin(page, "tilt", -180, -20);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await gaugeWithin(page, "tilt", 0, 0);
  await page.keyboard.press("w");
  await gaugeWithin(page, "power", 25, 25);
  await page.click("#drive");
  await verify(page, server, "lander");
});

for (const pace of ["--speed=1", "--lockstep"]) {
  pageTest(
    `the keyboard plays the platformer, ${pace}, with a key held throughout`,
    async (visit) => {
      const rows = [
        "..........",
        "..........",
        "..........",
        "........E.",
        ".P..######",
        "##########",
      ];
      const server = serve({ game: "platformer", runs: 2, rows }, pace);
      const page = await sit(await visit(server.url()));
      await page.keyboard.down("ArrowRight");
      for (const run of [1, 2]) {
        await shows(page, "#run-number", `Run ${run} of 2`);
        await shows(page, "#messages li:nth-child(-n+3)", / 0 0 ground r /);
        await screenshot(page, "play-platformer");
        await page.keyboard.press("Space");
        await shows(page, `#runs .run:nth-child(${run})`, "exit");
      }
      await verify(page, server, "platformer");
    },
  );
}

/** Marks the first empty cell at each turn, which loses to the champion. */
async function markFirstCells(page, seat) {
  await shows(page, "#seat-state", `You are ${"XO"[seat]}`);
  const result = page.locator("#result div", { hasText: "You" });
  for (let turn = seat; ; turn += 2) {
    await prompt(page, turn).or(result).first().waitFor();
    if (await result.count()) break;
    const board = (await prompt(page, turn).textContent()).split(" ")[2];
    await clickMoves(page, turn, `mark ${board.indexOf(".")};`);
  }
  assert.equal(await page.textContent("#verdict"), "You lost");
}

pageTest("a person plays tic-tac-toe against the champion, from each seat", async (visit) => {
  record("games/", "--bot", "champion", "--bot", "random", "tictactoe");
  const view = start("syrtis", "view", "-p", "0", "--record", "played", "games");
  const page = await visit(view.url());
  await shows(page, "#title", "standard");
  for (const seat of [0, 1]) {
    await (seat ? page.click("#drive") : askForSeat(page));
    await markFirstCells(page, seat);
    await shows(page, "#drive", "Drive");
  }
  await screenshot(page, "play-tictactoe");
  await verify(page, view, "played");
});

pageTest("a person waits for a bot to connect, and plays it", async (visit) => {
  const server = serve({ game: "tictactoe" });
  const page = await visit(server.url());
  await askForSeat(page);
  await shows(page, "#seat-state", "Waiting for an opponent");
  start("syrtis-bot", "localhost", await server.port());
  await markFirstCells(page, 0);
  await verify(page, server, "tictactoe");
});

pageTest("a person climbs a ladder by clicking and by typing", async (visit) => {
  const server = serve({ ...shipped("ladders/pets"), puzzles: [{ from: "cat", to: "dog" }] });
  const page = await sit(await visit(server.url()));
  await clickMoves(page, 0, "go cot;", "go dot;");
  await prompt(page, 2).waitFor();
  await screenshot(page, "play-ladders");
  await type(page, "go dog");
  await shows(page, "#result", "arrived");
  await verify(page, server, "ladders");
});

pageTest("a person builds a guess from pegs, takes one back, and finds the code", async (visit) => {
  const server = serve({ game: "mastermind", secrets: 1 });
  const solved = gunzipSync(readFileSync(join(scratch, record("code.gz", "-b", "knuth", MAP))));
  const [, secret] = [...String(solved).matchAll(/guess (\w+);/g)].at(-1);
  const wrong = secret === "ABCD" ? "DCBA" : "ABCD";
  const page = await sit(await visit(server.url()));
  const pegs = (letters) => [...letters].map((letter) => `peg ${letter};`);
  await clickMoves(page, 0, ...pegs(`${wrong}E`));
  await shows(page, "#messages", `T 5000 ${wrong} `);
  await screenshot(page, "play-mastermind");
  await clickMoves(page, 5, ...pegs(`-${secret}`));
  await shows(page, "#result", /found\s*score\s2/);
  await verify(page, server, "mastermind");
});

for (const sight of [false, true]) {
  pageTest(`a person clears a garden ${sight ? "of pictures" : "of signs"}`, async (visit) => {
    const board = [6, 7, 8, 9, 10, 11, 10, 9, 8, 7, 6].map((cells) => "_".repeat(cells));
    [board[0], board[5]] = ["F_WW_F", "_____5_____"];
    const server = serve({ game: "garden", sight, boards: [board] });
    const page = await sit(await visit(server.url()));
    const picks = (...cells) => cells.map((cell) => `pick ${cell};`);
    await clickMoves(page, 0, ...picks(0, 2));
    await prompt(page, 2).waitFor();
    assert.ok((await pixelsOf(page, [0xff, 0x6b, 0x6b])) > 50, "the tile that found no pair");
    await screenshot(page, `play-garden${sight ? "-sight" : ""}`);
    await clickMoves(page, 2, ...picks(3, 0, 5, 45));
    await shows(page, "#result", "cleared");
    await verify(page, server, "garden");
  });
}

pageTest(
  "a person drives a rally's rover beside a teammate, against a named bot",
  async (visit) => {
    writeMap({ ...shipped("rally/paddock"), laps: 20, timeLimit: 3600000 });
    record("rallies/", "--bot", "novice", "--bot", "copy=novice", MAP);
    const view = start(
      "syrtis",
      "view",
      "-p",
      "0",
      "--bot",
      "rival=novice",
      "--record",
      "races",
      "rallies",
    );
    const page = await visit(view.url());
    await shows(page, "#title", "practice");
    await sit(page);
    await shows(page, "#seat-state", "You are blue");
    await shows(page, "#keys", "accelerate");
    await shows(page, "#standings", /keyboard.*rival/);
    await page.locator("#fit[aria-pressed=true]").waitFor();
    await shows(page, "#messages", /drive -- [ab]/);
    await page.keyboard.down("ArrowUp");
    await page.keyboard.down("ArrowLeft");
    await shows(page, "#messages", /T \d+ r aL /);
    await page.keyboard.up("ArrowLeft");
    await shows(page, "#messages li:nth-child(-n+6)", /drive a- /);
    await screenshot(page, "play-rally");
    await page.click("#drive");
    await shows(page, "#verdict", "You lost: you left the seat");
    await verify(page, view, "races");
  },
);
