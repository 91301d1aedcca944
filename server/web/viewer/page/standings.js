// How two seats stand against each other: the board over the picture, and the winner in words.

import { Watch, byId, element, setText, swatch } from "viewer/dom.js";
import { ofKind } from "viewer/frames.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Shape} from "viewer/frames.js"
 * @import {Playback} from "viewer/playback.js"
 * @import {Run} from "viewer/run.js"
 */

/** The outcome of a seat that has gone. */
export const LEFT = "disconnected";

/**
 * @param {Shape} standing
 * @param {number} decimals
 */
function formatLead({ numbers, look }, decimals) {
  return `${numbers[2].toFixed(decimals)} ${look.unit ?? ""}`.trim();
}

/**
 * Who won a run of two seats, and in which colour; nothing until it has ended.
 * @param {Run} run
 * @param {string[]} names
 * @param {number} [ownSeat] of a person who played
 */
export function verdictOf({ results, frames }, names, ownSeat) {
  if (results?.length !== 2) return undefined;
  if (results[0].score === results[1].score)
    return { words: results.some(({ success }) => success) ? "A draw" : "Nobody wins" };
  const winner = Number(results[1].score < results[0].score);
  const standings = ofKind(frames.at(-1)?.shapes ?? [], "standing");
  const standing = standings.find(({ numbers }) => numbers[0] === winner);
  const lead = standing?.numbers[2] ?? 0;
  let how = standing && lead > 0 ? ` by ${formatLead(standing, lead < 10 ? 1 : 0)}` : "";
  if (standing && standing.numbers[1] < 1) how += " as time runs out";
  if (results[1 - winner].reason) how = " by forfeit";
  if (ownSeat !== undefined && results[1 - winner].outcome === LEFT)
    how = winner === ownSeat ? ": your opponent left" : ": you left the seat";
  const who =
    ownSeat === undefined ? `${names[winner]} wins` : winner === ownSeat ? "You won" : "You lost";
  return { words: who + how, colour: standing?.look.fill };
}

/**
 * @param {string} name
 * @param {string} colour
 */
function createRow(name, colour) {
  const parts = {
    words: element("span", "faint"),
    bar: element("span", ""),
    lead: element("strong", "lead"),
  };
  const row = element("li", "", swatch(colour), element("span", "name", name));
  row.append(parts.words, element("span", "bar", parts.bar), parts.lead);
  row.style.setProperty("--seat", colour);
  return { row, ...parts };
}

export class Standings {
  /** @type {ReturnType<typeof createRow>[]} */
  #rows = [];
  #rowsWatch = new Watch();
  #playback;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
  }

  /** How much of the picture the board and the verdict cover, in pixels from each edge. */
  get insets() {
    const board = byId("standings");
    if (!this.#rows.length || getComputedStyle(board).position !== "absolute")
      return { top: 0, bottom: 0 };
    return { top: board.offsetTop + board.offsetHeight, bottom: byId("banners").offsetHeight };
  }

  update() {
    const { run, time, shown } = this.#playback;
    const frames = run?.frames ?? [];
    const standings = ofKind(frames[Math.max(0, indexAt(frames, time))]?.shapes ?? [], "standing");
    if (this.#rowsWatch.changed(run, standings.length)) {
      const names = shown?.listing.header.bots ?? [];
      this.#rows = standings.map(({ look, numbers }) =>
        createRow(names[numbers[0]] ?? "", String(look.fill)),
      );
      byId("standings").replaceChildren(...this.#rows.map(({ row }) => row));
    }
    standings.forEach((standing, i) => {
      const { words, bar, lead } = this.#rows[i];
      setText(words, standing.text);
      bar.style.width = `${100 * standing.numbers[1]}%`;
      setText(lead, standing.numbers[2] >= 0.5 ? `+${formatLead(standing, 0)}` : "");
    });
  }
}
