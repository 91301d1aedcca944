// What a team sees of itself.

import { byId, element, setText } from "viewer/dom.js";
import { askAsTeam, requestAsTeam } from "season/api.js";
import { showChart } from "season/chart.js";
import { Editor } from "season/editor.js";
import { showOwnGames } from "season/games.js";
import { button, count, formatMoment, margin, name, showTable, tell } from "season/parts.js";
import { Uploader } from "season/upload.js";

/** @import {OwnGame, Season, Team, Version} from "season/api.js" */

/** @type {[string, string][]} */
const VERSION_COLUMNS = [
  ["", ""],
  ["File", "text name wide"],
  ["Sent", "wide"],
  ["State", ""],
  ["Rating", ""],
  ["", ""],
];
/** @type {[string, string][]} */
const RIVAL_COLUMNS = [
  ["#", ""],
  ["Rival", "text name"],
  ["Won", ""],
  ["Drew", ""],
  ["Lost", ""],
  ["", ""],
];
/** @type {Record<string, string>} */
const STATE_CLASSES = { playing: "good", rejected: "bad" };
const GAMES_LISTED = 10;

/** @param {Team} team */
function describeStanding({ standing, versions }) {
  if (!standing)
    return versions.length ? "No bot of yours is playing yet." : "Send a bot to begin.";
  if (!standing.trials) return `Version ${standing.version} is waiting for its first rated game.`;
  const { rank, version, trials, low, high, beats } = standing;
  return (
    `Rank ${rank} with version ${version}, after ${count(trials, "trial")}. ` +
    `The 95 % interval is ${Math.round(low)} to ${Math.round(high)}.` +
    (beats ? ` It clearly beats ${beats}.` : "")
  );
}

export class TeamView {
  /** @type {number | undefined} the submission whose log is shown, if that is not the newest */
  #chosen;
  /** The games shown are those before this trial; 0 for the newest. */
  #before = 0;
  #refresh;
  #unrated = byId("unrated", HTMLInputElement);
  #uploader = new Uploader(() => this.#choose(undefined));
  #editor = new Editor((file) => this.#uploader.submit(file, "script-news"));

  /** @param {() => void} refresh */
  constructor(refresh) {
    this.#refresh = refresh;
    byId("newest").onclick = this.#unrated.onchange = () => this.#turnTo(0);
  }

  /** Forgets what the last team did. */
  reset() {
    this.#chosen = undefined;
    this.#before = 0;
    this.#unrated.checked = false;
    for (const id of ["upload-news", "script-news", "challenge-news"]) tell(id, "");
  }

  /** @param {number | undefined} id */
  #choose(id) {
    this.#chosen = id;
    this.#refresh();
  }

  /** @param {number} before */
  #turnTo(before) {
    this.#before = before;
    this.#refresh();
  }

  /**
   * @param {string} path
   * @param {string} newsId
   * @param {string} news
   */
  async #post(path, newsId, news) {
    const outcome = await requestAsTeam(path, "POST").then(
      () => news,
      (error) => error,
    );
    tell(newsId, outcome);
    byId(newsId).scrollIntoView({ block: "nearest" });
    this.#before = 0;
    this.#choose(undefined);
  }

  /**
   * @param {Version} version
   * @param {boolean} isOpen
   */
  #versionCells(version, isOpen) {
    const { id, state, trials } = version;
    const news = `Version ${version.version} is being checked again, and keeps its rating.`;
    const actions = [button("Log", () => this.#choose(id))];
    if (isOpen && state === "replaced" && version.kept)
      actions.unshift(
        button("Go back", () => this.#post(`submissions/${id}/restore`, "upload-news", news)),
      );
    return [
      [`v${version.version}`],
      [name(version.file)],
      [formatMoment(version.sent_ms)],
      [element("span", STATE_CLASSES[state] ?? "", state)],
      trials ? [version.rating.toFixed(), element("small", "wide", margin(version))] : [],
      actions,
    ];
  }

  /**
   * @param {Team} team
   * @param {boolean} isOpen
   */
  #showRivals({ rivals }, isOpen) {
    byId("rivals-section").hidden = !rivals.length;
    showTable(
      "rivals",
      RIVAL_COLUMNS,
      rivals.map((rival) => ({ ...rival, isOpen })),
      ({ rank, bot, won, drew, lost }) => {
        const path = `challenges?rival=${encodeURIComponent(bot)}`;
        const news = `You have challenged ${bot}. The game will appear above.`;
        const challenge = button("Challenge", () => {
          this.#unrated.checked = true;
          return this.#post(path, "challenge-news", news);
        });
        const record = [won, drew, lost].map((games) => [won + drew + lost ? String(games) : ""]);
        return [[String(rank)], [name(bot)], ...record, isOpen ? [challenge] : []];
      },
    );
  }

  /** @param {OwnGame[]} games */
  #showGames(games) {
    byId("games-section").hidden = !games.length && !this.#before && !this.#unrated.checked;
    byId("newest").hidden = !this.#before;
    byId("older", HTMLButtonElement).disabled = games.length < GAMES_LISTED;
    byId("older").onclick = () => this.#turnTo(games[games.length - 1].trial);
    showOwnGames(games);
  }

  /**
   * @param {Season} season
   * @param {Team} team
   */
  async show(season, team) {
    const id = this.#chosen ?? team.versions.at(-1)?.id;
    /** @type {[OwnGame[], Version | undefined]} */
    const [games, logged] = await Promise.all([
      askAsTeam(`games?before=${this.#before}&unrated=${Number(this.#unrated.checked)}`),
      id ? askAsTeam(`submissions/${id}`) : undefined,
    ]);
    const { standing, versions } = team;
    const isOpen = season.phase === "open";
    setText(byId("team-name"), team.team);
    const rating = standing?.trials ? `${standing.rating.toFixed()} ${margin(standing)}` : "";
    setText(byId("team-rating"), rating);
    setText(byId("team-standing"), describeStanding(team));
    const history = { team: team.team, versions: versions.filter((each) => each.trials) };
    showChart(byId("team-chart"), [history], season, true);
    this.#uploader.show(season);
    this.#editor.show(team.team, season.kits.includes("deja"), logged);
    byId("versions-section").hidden = !logged;
    showTable(
      "versions",
      VERSION_COLUMNS,
      versions.map((version) => ({ version, isOpen, shown: version.id === id })).reverse(),
      ({ version }) => this.#versionCells(version, isOpen),
      ({ shown }) => (shown ? "own" : ""),
    );
    setText(byId("log-heading"), `Log of version ${logged?.version}`);
    setText(byId("log"), logged?.log || "It is waiting for its turn.");
    this.#showGames(games);
    this.#showRivals(team, isOpen);
  }
}
