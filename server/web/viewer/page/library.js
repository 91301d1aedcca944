// Where trials come from: the server, or the page itself if it was exported.

import { Recording } from "viewer/recording.js";

/**
 * @import {Header} from "viewer/recording.js"
 * @typedef {{outcome: string, success: boolean, seat: number, count: number, first_run: number}}
 *   OutcomeCount
 * @typedef {object} Listing as server/web/viewer/listing.c writes it
 * @property {number} id
 * @property {Header} header
 * @property {OutcomeCount[]} outcomes
 * @property {number[]} [scores]
 * @property {string} [file]
 * @property {boolean} [live]
 * @property {boolean} [unread] a file whose outcomes and scores are still to come
 */

const LIST_PAUSE_MS = 400;
const LIVE_PAUSE_MS = 8;
/** After a piece as long as this, more is likely to be waiting. */
const BACKLOG_BYTES = 1 << 16;
const NO_MORE = 204;
/** Recordings that are neither shown nor racing are dropped past this many. */
const KEPT_LIMIT = 16;

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Throws the server's own words if it refuses.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server has stopped.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} base64 */
export function decodeBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {HTMLElement} element */
async function unpack(element) {
  const packed = new Blob([decodeBase64(element.textContent ?? "")]).stream();
  const plain = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
  return new Uint8Array(await plain.arrayBuffer());
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

export class Library {
  /** @type {Listing[]} */
  listings = [];
  /** Names the command that is serving, once its list has come. Each numbers its trials afresh. */
  session = "";
  canDrive = false;
  offline = false;
  /** @type {Map<number, Recording>} least recently wanted first */
  #recordings = new Map();
  /** @type {HTMLElement[] | undefined} */
  #embedded;
  #onChange;

  /** @param {() => void} onChange called when the list or a recording has changed */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {HTMLElement[]} elements each holds a recording, gzipped, in base 64 */
  openEmbedded(elements) {
    this.#embedded = elements;
    this.session = "embedded";
    this.listings = elements.map(({ dataset }, index) => ({
      ...JSON.parse(String(dataset.listing)),
      id: index + 1,
    }));
    this.#onChange();
  }

  /** Keeps the list fresh for as long as the page is open. */
  async followServer() {
    for (let revision = -1; ; await pause(LIST_PAUSE_MS)) {
      const list = await request(`trials?revision=${revision}&session=${this.session}`)
        .then((response) => response.json())
        .catch(() => undefined);
      if (!list?.trials && this.offline === !list) continue;
      this.offline = !list;
      if (list?.trials) {
        if (list.session !== this.session) this.#recordings.clear();
        ({ session: this.session, revision, trials: this.listings, drive: this.canDrive } = list);
      }
      this.#onChange();
    }
  }

  /**
   * Gives the recording at once, and fills it as its lines arrive.
   * @param {number} id
   */
  recording(id) {
    const known = this.#recordings.get(id);
    const recording = known ?? new Recording();
    this.#recordings.delete(id);
    this.#recordings.set(id, recording);
    if (!known) void this.#load(id, recording);
    const [oldest] = this.#recordings.keys();
    if (!this.offline && this.#recordings.size > KEPT_LIMIT) this.#recordings.delete(oldest);
    return recording;
  }

  /**
   * @param {number} id
   * @param {Recording} recording
   */
  async #load(id, recording) {
    try {
      if (this.#embedded) recording.receive(await unpack(this.#embedded[id - 1]));
      else await this.#fetchLines(id, recording);
      recording.finish();
    } catch (error) {
      recording.finish(messageOf(error));
    }
    this.#onChange();
  }

  /**
   * @param {number} id
   * @param {Recording} recording
   */
  async #fetchLines(id, recording) {
    for (let from = 0, keepsUp = false; this.#recordings.get(id) === recording;) {
      if (keepsUp) await pause(LIVE_PAUSE_MS);
      const response = await request(`trials/${id}?from=${from}`);
      if (response.status === NO_MORE) break;
      const bytes = new Uint8Array(await response.arrayBuffer());
      from += bytes.length;
      keepsUp = bytes.length < BACKLOG_BYTES;
      recording.receive(bytes);
      this.#onChange();
    }
  }
}
