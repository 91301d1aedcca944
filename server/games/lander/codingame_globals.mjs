// What CodinGame gives a solution in JavaScript. Node.js runs this before the solution.

import { readSync } from "node:fs";

const block = Buffer.alloc(1 << 16);
let unread = "";

/** A solution loops for ever, so it ends with its input. */
function readline() {
  while (!unread.includes("\n")) {
    const length = readSync(0, block);
    if (!length) process.exit();
    unread += block.toString("latin1", 0, length);
  }
  const [line] = unread.split("\n", 1);
  unread = unread.slice(line.length + 1);
  return line;
}

/** @param {unknown[]} values */
const joined = (values) => values.map(String).join(" ");

Object.assign(globalThis, {
  readline,
  print: (/** @type {unknown[]} */ ...values) => console.log("%s", joined(values)),
  printErr: (/** @type {unknown[]} */ ...values) => console.error("%s", joined(values)),
});
