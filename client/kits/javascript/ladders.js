// Climbs by a shortest ladder, found by a breadth-first search from both ends.

import { Connection } from "./connection.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

const server = new Connection("ladders");
/** @type {Set<string>} */
let known;

/** @param {string} word */
function* neighbours(word) {
  for (let place = 0; place < word.length; place++) {
    for (const letter of LETTERS) {
      const other = word.slice(0, place) + letter + word.slice(place + 1);
      if (other !== word && known.has(other)) yield other;
    }
  }
}

/**
 * @param {string} start
 * @param {string} goal
 */
function nextWord(start, goal) {
  // For each end, the farthest words reached, each with the first word on the way to it.
  const layers = [[...neighbours(start)], [goal]].map((words) => new Map(words.map((w) => [w, w])));
  const seen = [new Set([start, ...layers[0].keys()]), new Set([goal])];
  while (layers[0].size && layers[1].size) {
    for (const [word, first] of layers[0]) if (layers[1].has(word)) return first;
    const end = layers[0].size < layers[1].size ? 0 : 1;
    const next = new Map();
    for (const [word, first] of layers[end])
      for (const other of neighbours(word)) if (!seen[end].has(other)) next.set(other, first);
    for (const word of next.keys()) seen[end].add(word);
    layers[end] = next;
  }
  throw new Error(`no ladder leads on from ${start}`);
}

server.play((words) => {
  if (words[0] === "I") known = new Set(words.slice(2)); // I step_limit word...
  if (words[0] !== "T") return;
  const word = nextWord(words[2], words[3]); // T time word goal
  server.drawLabel("7fd4ff", { x: 3.5, y: 0.4 }, word);
  server.send(`go ${word}`);
});
