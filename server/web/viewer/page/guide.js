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
  #query;

  /** @param {() => URLSearchParams} query tells the server which game is meant */
  constructor(query) {
    this.#query = query;
    // If the server has stopped, the page says so already.
    byId("rules").onclick = () =>
      void this.#load().then(
        () => this.#show(false),
        () => {},
      );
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

  /** Fills in the dialog, and gives the game's name. */
  async #load() {
    const response = await request(`drive/guide?${this.#query()}`);
    /** @type {{game: string, rules: string, keys: KeyBinding[]}} */
    const { game, rules, keys } = await response.json();
    setText(byId("guide-title"), `How to play: ${game}`);
    setText(byId("guide-rules"), rules);
    const legend = keys.flatMap((key) => [
      element("dt", "", keyCap(key)),
      element("dd", "", key.label),
    ]);
    byId("guide-keys").replaceChildren(...legend);
    return game;
  }

  /** Gives whether to take a seat. */
  async introduce() {
    const game = await this.#load();
    if (game === this.#readGame) return true;
    this.#readGame = (await this.#show(true)) ? game : "";
    return Boolean(this.#readGame);
  }
}
