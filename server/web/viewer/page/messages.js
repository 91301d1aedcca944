// The raw messages up to the cursor, newest last.

import { Watch, byId, element, formatTime, setChildren } from "viewer/dom.js";
import { indexAt, isDrawing } from "viewer/run.js";

/**
 * @import {Playback} from "viewer/playback.js"
 * @import {Message} from "viewer/run.js"
 * @typedef {Message & {index: number}} Row
 */

const SHOWN_LIMIT = 24;
/** Of a message, until it is clicked. */
const PREVIEW_LENGTH = 160;
/** Nobody reads faster than this while a trial plays. */
const PLAYING_PAUSE_MS = 100;

export class Messages {
  #list = byId("messages");
  #withDrawings = byId("with-drawings", HTMLInputElement);
  #watch = new Watch();
  #lastWall = 0;
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #runWatch = new Watch();
  #playback;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
  }

  /** @param {number} wall the page's clock */
  update(wall) {
    const { run, time, playing, end } = this.#playback;
    if (playing && time < end && wall - this.#lastWall < PLAYING_PAUSE_MS) return;
    const messages = run?.messages ?? [];
    const last = indexAt(messages, time);
    if (!this.#watch.changed(run, last, this.#withDrawings.checked)) return;
    this.#lastWall = wall;
    if (this.#runWatch.changed(run)) this.#rows.clear();
    this.#show(this.#gather(messages, last));
  }

  /**
   * Rows that stay are left in place, since laying text out is slow.
   * @param {Row[]} wanted
   */
  #show(wanted) {
    const old = this.#rows;
    this.#rows = new Map(
      wanted.map((row) => {
        const key = `${row.index} ${row.text.length}`;
        return [key, old.get(key) ?? this.#row(row)];
      }),
    );
    setChildren(this.#list, [...this.#rows.values()]);
  }

  /**
   * Newest first, with the commands that came together as one.
   * @param {Message[]} messages
   * @param {number} last
   */
  #gather(messages, last) {
    /** @type {Row[]} */
    const rows = [];
    for (let i = last; i >= 0 && rows.length < SHOWN_LIMIT; i--) {
      const { time, seat, text, sent } = messages[i];
      const newer = rows.at(-1);
      const drawing = !sent && isDrawing(text);
      if (drawing && !this.#withDrawings.checked) continue;
      const joins = newer && !sent && !newer.sent && newer.time === time && newer.seat === seat;
      if (joins && !drawing && !isDrawing(newer.text)) newer.text = text + newer.text;
      else rows.push({ time, seat, text, sent, index: i });
    }
    return rows;
  }

  /** @param {Message} message */
  #row({ time, seat, text, sent }) {
    const header = this.#playback.shown?.listing.header;
    const bot = header && header.bots.length > 1 ? `${header.bots[seat]} (seat ${seat})` : "bot";
    const stamp = `${formatTime(time, Boolean(header?.turn_based))} ${sent ? "to" : "from"} ${bot}`;
    const preview = text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH)}…` : text;
    const body = element("code", "", preview);
    body.onclick = () => {
      if (body.textContent !== text) body.textContent = text;
    };
    return element("li", sent ? "sent" : "received", element("span", "stamp", stamp), body);
  }
}
