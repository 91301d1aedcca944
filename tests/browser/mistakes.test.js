// A person's slips cost nothing, and the page says where they stand.

import assert from "node:assert/strict";
import { connect } from "node:net";
import { painted, screenshot, scrub } from "./harness.js";
import { pageTest, shows } from "./page-test.js";
import {
  askForSeat,
  clickMoves,
  placeOf,
  prompt,
  serve,
  shipped,
  sit,
  type,
  verify,
} from "./seat.js";

const puzzles = [
  { from: "cat", to: "dog" },
  { from: "cot", to: "dog" },
];
const trialsOf = async (server) =>
  (await (await fetch(`${await server.url()}trials`)).json()).trials;

/** Lets more time pass on the page than any result is held for by itself. */
const linger = (page) =>
  page.evaluate(async () => {
    for (let held = 0, last = performance.now(); held < 2000;) {
      const now = await new Promise(requestAnimationFrame);
      [held, last] = [held + Math.min(now - last, 250), now];
    }
  });

pageTest("slips are refused with a reason, and a result waits for the person", async (visit) => {
  const server = serve({ ...shipped("ladders/pets"), puzzles });
  const page = await sit(await visit(server.url()));
  await shows(page, "#seat-state", "Your turn");
  await type(page, "dog");
  await shows(page, "#refusal", 'a step changes exactly one letter of "cat"');
  assert.equal(await page.inputValue("#command"), "dog");
  await screenshot(page, "play-refused");
  for (const [turn, words] of ["cot", "GO Dot;", " DOG "].entries()) {
    await prompt(page, turn).waitFor();
    await type(page, words);
  }
  await shows(page, "#seat-state", "Run 1: arrived");
  await type(page, "dot");
  await shows(page, "#refusal", "meant for an earlier position");
  await linger(page);
  await shows(page, "#result", /arrived\s*score\s3/);
  await screenshot(page, "play-held");
  await type(page, "");
  await shows(page, "#run-number", "Run 2 of 2");

  await page.click("#runs .run");
  await scrub(page, 0.5);
  await shows(page, "#move-on", "Back to the game");
  await page.click("#runs .run:nth-child(2)");
  await clickMoves(page, 0, "go dot;", "go dog;");
  await shows(page, "#drive", "Drive");
  await linger(page);
  await shows(page, "#run-number", "Run 2 of 2");
  assert.match(await page.textContent("#result"), /arrived\s*score\s2/);
  await verify(page, server, "ladders");
});

pageTest("a double click starts one trial, and makes one move", async (visit) => {
  const server = serve({ ...shipped("ladders/pets"), puzzles });
  const page = await visit(server.url());
  await page.dblclick("#drive");
  await page.dblclick("#start");
  await prompt(page, 0).waitFor();
  await painted(page);
  await page.mouse.move(...(await placeOf(page, "go cot;")));
  await page.mouse.down();
  await page.mouse.up();
  await prompt(page, 1).waitFor();
  // The second click, which finds the next position's words under it.
  const [clientX, clientY] = await placeOf(page, "go cat;");
  await page
    .locator("#picture")
    .evaluate(
      (canvas, place) => canvas.dispatchEvent(new MouseEvent("click", { ...place, detail: 2 })),
      { clientX, clientY },
    );
  await type(page, "dot");
  await shows(page, "#messages", "T 2000 dot");
  assert.equal((await trialsOf(server)).length, 1);
});

pageTest("a reload keeps the seat, and closing the page gives it up", async (visit) => {
  const server = serve({ game: "tictactoe" });
  const page = await visit(server.url());
  await askForSeat(page);
  await shows(page, "#seat-state", "Waiting for an opponent");
  await page.reload();
  await shows(page, "#seat-state", "Waiting for an opponent");
  const other = await sit(await visit(server.url()));
  await shows(page, "#seat-state", "You are X. Your turn.");
  await shows(other, "#seat-state", "You are O. Waiting for your opponent");
  assert.deepEqual(
    (await trialsOf(server)).map(({ header }) => header.bots),
    [["keyboard", "keyboard-2"]],
  );
  await type(other, "4");
  await shows(other, "#refusal", "It is not your turn");
  await clickMoves(page, 0, "mark 0;");
  await other.reload();
  await shows(other, "#seat-state", "You are O. Your turn.");
  await other.click("#rules");
  await shows(other, "#guide", "How to play: tictactoe");
  await screenshot(other, "play-reloaded");
  await other.keyboard.press("Escape");
  await clickMoves(other, 1, "mark 4;");
  await shows(page, "#messages", "T 2000 X...O");
  await other.close();
  await shows(page, "#verdict", "You won: your opponent left");
  await screenshot(page, "play-left");

  await askForSeat(page);
  await shows(page, "#seat-state", "Waiting for an opponent");
  const bot = connect(await server.port(), "127.0.0.1").resume();
  bot.write("mark 3;mark 4;");
  await shows(page, "#seat-state", "Your turn");
  for (const cell of [0, 1, 2]) await clickMoves(page, 2 * cell, `mark ${cell};`);
  await shows(page, "#verdict", /^You won$/);
  await verify(page, server, "tictactoe");
});
