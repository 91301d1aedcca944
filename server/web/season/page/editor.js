// A script that is typed into the page. The browser keeps each team's draft.

import { byId, setText } from "viewer/dom.js";
import { button, tell } from "season/parts.js";

/** @import {Version} from "season/api.js" */

const FILE = "bot.deja";
const SKELETON = `# It gets each message as a list, such as [ "T" 100 ... ].
on-message words:
\tif = "T" words! 0:
\t\t!. words  # shows it in the log; answer with !send
`;

export class Editor {
  #source = byId("source", HTMLTextAreaElement);
  #key = "";
  #hasKit = false;
  /** After Escape, Tab leaves the field, as it does elsewhere. */
  #tabLeaves = false;
  /** @type {number | undefined} the submission that was sent from here, until it is judged */
  #awaited;

  /** @param {(file: File) => Promise<number | undefined>} send gives the submission's id */
  constructor(send) {
    this.#source.oninput = () => this.#keep();
    this.#source.onscroll = () => (byId("line-numbers").scrollTop = this.#source.scrollTop);
    this.#source.onkeydown = (event) => this.#press(event);
    byId("editor").ontoggle = () => this.#fill();
    byId("start-again").onclick = async () => {
      const starter = await this.#fetchStarter();
      if (!starter) return;
      this.#source.select();
      this.#type(starter);
      this.#goTo(1);
    };
    const submit = byId("send-script", HTMLButtonElement);
    submit.onclick = async () => {
      submit.disabled = true;
      this.#awaited = await send(new File([this.#source.value], FILE));
      submit.disabled = false;
    };
  }

  async #fetchStarter() {
    if (!this.#hasKit) return SKELETON;
    const response = await fetch(`kits/${FILE}`).catch(() => undefined);
    if (response?.ok) return response.text();
    tell("script-news", new Error("The starter script cannot be fetched."));
    return "";
  }

  async #fill() {
    if (this.#source.value || !byId("editor", HTMLDetailsElement).open) return;
    const starter = await this.#fetchStarter();
    this.#source.value ||= starter;
    this.#numberLines();
  }

  #numberLines() {
    const lines = this.#source.value.split("\n");
    setText(byId("line-numbers"), lines.map((_, i) => i + 1).join("\n"));
  }

  #keep() {
    this.#numberLines();
    localStorage.setItem(this.#key, this.#source.value);
  }

  /**
   * Setting the value would empty the field's history of undoing.
   * @param {string} text
   */
  #type(text) {
    this.#source.focus();
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { value, selectionStart: start, selectionEnd: end } = this.#source;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const step = /^ +(?=[^\s#])/m.exec(value)?.[0] ?? "\t";
    const isTab = event.key === "Tab" && !this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape" || (this.#tabLeaves && event.key === "Shift");
    if (event.isComposing || !(isTab || event.key === "Enter")) return;
    event.preventDefault();
    if (!isTab && (event.ctrlKey || event.metaKey)) {
      byId("send-script").click();
    } else if (!isTab) {
      const line = value.slice(lineStart, start);
      const opensBlock = /:\s*$/.test(line.replace(/"[^"]*"/g, '""').split("#")[0]);
      this.#type(`\n${/^[ \t]*/.exec(line)?.[0]}${opensBlock ? step : ""}`);
    } else if (start === end && !event.shiftKey) {
      this.#type(step);
    } else {
      this.#shiftLines(lineStart, step, event.shiftKey);
    }
  }

  /**
   * Moves the selected lines one step in or out.
   * @param {number} first where the first of them starts
   * @param {string} step
   * @param {boolean} outwards
   */
  #shiftLines(first, step, outwards) {
    const { value, selectionStart: start, selectionEnd: end } = this.#source;
    const last = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(first, last);
    const moved = lines.replace(
      new RegExp(outwards ? `^${step}` : "^", "gm"),
      outwards ? "" : step,
    );
    if (moved === lines) return;
    this.#source.setSelectionRange(first, last);
    this.#type(moved);
    const caret = Math.max(first, start + moved.length - lines.length);
    if (start === end) this.#source.setSelectionRange(caret, caret);
    else this.#source.setSelectionRange(first, first + moved.length);
  }

  /** @param {number} line */
  #goTo(line) {
    const lines = this.#source.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.#source.focus();
    this.#source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    const lineHeight = parseFloat(getComputedStyle(this.#source).lineHeight);
    this.#source.scrollTop = line * lineHeight - this.#source.clientHeight / 2;
  }

  /** @param {Version} version */
  #showVerdict({ version, state, log }) {
    if (state === "queued" || state === "checking") return;
    this.#awaited = undefined;
    const reason = /^Rejected: (.*)/m.exec(log ?? "")?.[1];
    if (!reason) return tell("script-news", `Version ${version} is accepted.`);
    tell("script-news", new Error(`Version ${version} is rejected: ${reason} `));
    const line = Number(reason.split(`${FILE}:`)[1]?.split(":")[0]);
    if (line) byId("script-news").append(button(`Go to line ${line}`, () => this.#goTo(line)));
  }

  /**
   * @param {string} team
   * @param {boolean} hasKit
   * @param {Version | undefined} logged
   */
  show(team, hasKit, logged) {
    this.#hasKit = hasKit;
    const key = `syrtis script of ${team} for ${location.pathname}`;
    if (key !== this.#key) {
      this.#key = key;
      this.#source.value = localStorage.getItem(key) ?? "";
      byId("editor", HTMLDetailsElement).open = Boolean(this.#source.value);
      this.#numberLines();
    }
    if (logged && logged.id === this.#awaited) this.#showVerdict(logged);
  }
}
