// Puts the season's page together, and keeps it fresh.

import { byId, setText } from "viewer/dom.js";
import { SignedOut, ask, askAsTeam, setToken, token } from "season/api.js";
import { showLeaderboard } from "season/leaderboard.js";
import { count, formatMoment } from "season/parts.js";
import { TeamView } from "season/team.js";

/** @import {Season, Team} from "season/api.js" */

const PAUSE_MS = 3000;
const CHECKING_PAUSE_MS = 500;
const VIEWS = ["leaderboard", "sign-in", "team"];

/** @param {number} ms */
function formatDuration(ms) {
  const minutes = Math.ceil(ms / 60000);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return count(Math.floor(hours / 24), "day");
  return hours >= 2 ? count(hours, "hour") : count(minutes, "minute");
}

/**
 * @param {Season} season
 * @param {boolean} live
 */
function describe({ phase, now_ms, until_ms, trials, playing, round, rounds }, live) {
  const played = count(trials, "trial");
  if (phase === "finished") return `The season is over. Its final had ${played} on unseen maps.`;
  if (!live) return `As it stood at ${new Date(now_ms).toUTCString()}, after ${played}.`;
  if (phase === "final")
    return `Uploads are closed. The final ${rounds ? `is in round ${round} of ${rounds}` : "is about to begin"}.`;
  const deadline = until_ms
    ? `Uploads close at ${formatMoment(until_ms)} your time, in ${formatDuration(until_ms - now_ms)}`
    : "Uploads are open";
  return `${deadline} · ${played} so far${playing ? ` · ${playing} under way` : ""}`;
}

/**
 * @param {Season} season
 * @param {string} view
 * @param {boolean} live
 */
function showFrame(season, view, live) {
  document.title = season.title;
  setText(byId("title"), season.title);
  setText(byId("status"), describe(season, live));
  for (const id of VIEWS) byId(id).hidden = id !== view;
  byId("to-leaderboard").ariaCurrent = String(view === "leaderboard");
  byId("to-team").ariaCurrent = String(view !== "leaderboard");
}

class LivePage {
  #teamView = new TeamView(() => this.#refresh());
  /** Refreshes run one after another, so that an old answer never covers a new one. */
  #queue = Promise.resolve();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  start() {
    byId("tabs").hidden = false;
    byId("sign-in-form").onsubmit = (event) => {
      event.preventDefault();
      this.#signIn(byId("token", HTMLInputElement).value);
    };
    byId("sign-out").onclick = () => this.#signIn("");
    addEventListener("hashchange", () => this.#followAddress());
    document.addEventListener("visibilitychange", () => this.#refresh());
    this.#followAddress();
  }

  /** @param {string} value */
  #signIn(value) {
    setToken(value);
    byId("token", HTMLInputElement).value = "";
    setText(byId("sign-in-error"), "");
    this.#teamView.reset();
    this.#refresh();
  }

  /** A browser sends the part after "#" to no server, and here it leaves the address at once. */
  #followAddress() {
    const given = new URLSearchParams(location.hash.slice(1)).get("token");
    if (!given) return this.#refresh();
    history.replaceState(null, "", "#team");
    this.#signIn(given);
  }

  #refresh() {
    this.#queue = this.#queue.then(async () => {
      clearTimeout(this.#timer);
      let pause = PAUSE_MS;
      try {
        if (await this.#show()) pause = CHECKING_PAUSE_MS;
        byId("trouble").hidden = true;
      } catch (error) {
        setText(byId("trouble"), `${/** @type {Error} */ (error).message} Trying again…`);
        byId("trouble").hidden = false;
      }
      if (!document.hidden) this.#timer = setTimeout(() => this.#refresh(), pause);
    });
  }

  /** @returns {Promise<Team | undefined>} */
  async #askForTeam() {
    try {
      return token() ? await askAsTeam("team") : undefined;
    } catch (error) {
      if (!(error instanceof SignedOut)) throw error;
      setToken("");
      setText(byId("sign-in-error"), error.message);
      return undefined;
    }
  }

  /** Gives whether a bot of the team is being checked. */
  async #show() {
    /** @type {[Season, Team | undefined]} */
    const [season, team] = await Promise.all([ask("season"), this.#askForTeam()]);
    const view = location.hash !== "#team" ? "leaderboard" : team ? "team" : "sign-in";
    if (view === "leaderboard") showLeaderboard(season, await ask("standings"), team?.team);
    else if (team) await this.#teamView.show(season, team);
    showFrame(season, view, true);
    return team?.versions.some(({ state }) => state === "queued" || state === "checking");
  }
}

const exported = document.getElementById("data");
if (exported) {
  const { season, standings, has_files } = JSON.parse(exported.textContent ?? "");
  byId("csv").hidden = !has_files;
  showLeaderboard(season, standings);
  showFrame(season, "leaderboard", false);
} else {
  new LivePage().start();
}
