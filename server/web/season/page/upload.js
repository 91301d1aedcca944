// Sending a bot, by dropping or choosing a file.

import { byId, element, setText } from "viewer/dom.js";
import { UNREACHABLE, refusal, token } from "season/api.js";
import { link, showList, tell } from "season/parts.js";

/** @import {Season} from "season/api.js" */

const CREATED = 201;
/** @type {Record<string, string>} */
const LANGUAGES = {
  c: "C",
  python: "Python",
  javascript: "JavaScript",
  rust: "Rust",
  java: "Java",
  deja: "Déjà Vu",
};

/**
 * fetch() would not tell how much has been sent.
 * @param {File} file
 * @returns {Promise<number>} the submission's id
 */
function send(file) {
  const progress = byId("sent", HTMLProgressElement);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `api/submissions?name=${encodeURIComponent(file.name)}`);
    request.setRequestHeader("Authorization", `Bearer ${token()}`);
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / (total || 1));
    request.onloadstart = () => Object.assign(progress, { value: 0, hidden: false });
    request.onloadend = () => {
      progress.hidden = true;
      if (request.status === CREATED) resolve(JSON.parse(request.responseText).id);
      else if (request.status) reject(refusal(request.status, request.responseText));
      else reject(new Error(UNREACHABLE));
    };
    request.send(file);
  });
}

export class Uploader {
  #limitMb = Infinity;
  #onSent;

  /** @param {() => void} onSent */
  constructor(onSent) {
    this.#onSent = onSent;
    const input = byId("file", HTMLInputElement);
    input.onchange = () => {
      void this.#take([...(input.files ?? [])], false);
      input.value = "";
    };
    const isWanted = () => byId("send-section").checkVisibility();
    addEventListener("dragover", (event) => {
      if (isWanted()) event.preventDefault();
      document.body.classList.add("dragging");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dragging"));
    addEventListener("drop", (event) => {
      document.body.classList.remove("dragging");
      if (!isWanted() || !event.dataTransfer) return;
      event.preventDefault();
      const isFolder = event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory;
      void this.#take([...event.dataTransfer.files], Boolean(isFolder));
    });
  }

  /**
   * @param {File[]} files
   * @param {boolean} isFolder
   */
  async #take(files, isFolder) {
    if (isFolder || files.length > 1)
      tell("upload-news", new Error("Pack your files into one zip first."));
    else if (files.length) await this.submit(files[0], "upload-news");
  }

  /**
   * Gives the submission's id, unless it was refused.
   * @param {File} file
   * @param {string} newsId
   */
  async submit(file, newsId) {
    try {
      if (file.size > this.#limitMb * 2 ** 20)
        throw new Error(`That file is larger than the limit of ${this.#limitMb} MB.`);
      tell(newsId, `Sending ${file.name}…`);
      const id = await send(file);
      tell(newsId, `${file.name} has arrived. Its log is below.`);
      this.#onSent();
      return id;
    } catch (error) {
      tell(newsId, /** @type {Error} */ (error));
      return undefined;
    }
  }

  /** @param {Season} season */
  show(season) {
    this.#limitMb = season.upload_limit_mb;
    byId("send-section").hidden = season.phase !== "open";
    showList(byId("kits"), season.kits.length ? [season.kits] : [], (kits) => {
      const links = kits.map((kit) =>
        Object.assign(link(LANGUAGES[kit] ?? kit, `kits/${kit}.zip`), {
          download: `${season.game}-${kit}.zip`,
        }),
      );
      return element("span", "", "Start from a kit that already plays:", ...links);
    });
    const address = new URL("api/submissions?name=bot.zip", location.href);
    setText(
      byId("curl"),
      `curl -H "Authorization: Bearer $TOKEN" --data-binary @bot.zip "${address}"`,
    );
  }
}
