// The rules and keys of a game, shown before a person first plays it.

import { byId, element, setText } from "viewer/dom.js";
import { request } from "viewer/library.js";

/** @import {KeyBinding} from "viewer/recording.js" */

const KEY_CAPS = new Map([
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  [" ", "space"],
]);

/** @param {KeyBinding} binding */
export function keyCap({ key }) {
  return element("kbd", "", KEY_CAPS.get(key) ?? key);
}

export class Guide {
  #dialog = byId("guide", HTMLDialogElement);
  /** The game whose rules the person has read and accepted. */
  #readGame = "";

  constructor() {
    byId("rules").onclick = () => void this.#show(false);
  }

  /**
   * Gives whether the person chose to start.
   * @param {boolean} starts
   */
  async #show(starts) {
    byId("start").hidden = !starts;
    this.#dialog.returnValue = "";
    this.#dialog.showModal();
    await new Promise((closed) => (this.#dialog.onclose = closed));
    return this.#dialog.returnValue === "start";
  }

  /**
   * Gives whether to take a seat.
   * @param {string} shownGame
   */
  async introduce(shownGame) {
    const response = await request(`drive/guide?game=${encodeURIComponent(shownGame)}`);
    /** @type {{game: string, rules: string, keys: KeyBinding[]}} */
    const { game, rules, keys } = await response.json();
    if (game === this.#readGame) return true;
    setText(byId("guide-title"), `How to play: ${game}`);
    setText(byId("guide-rules"), rules);
    const legend = keys.flatMap((key) => [
      element("dt", "", keyCap(key)),
      element("dd", "", key.label),
    ]);
    byId("guide-keys").replaceChildren(...legend);
    this.#readGame = (await this.#show(true)) ? game : "";
    return Boolean(this.#readGame);
  }
}
