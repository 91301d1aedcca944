// What everyone sees.

import { byId, element, setText } from "viewer/dom.js";
import { showChart } from "season/chart.js";
import { showCloseGames } from "season/games.js";
import { margin, name, showTable } from "season/parts.js";

/** @import {Season, Standing} from "season/api.js" */

/** @type {[string, string][]} */
const COLUMNS = [
  ["#", ""],
  ["Team", "text name"],
  ["Rating", ""],
  ["", ""],
  ["Trials", "wide"],
];
/** The scale's ends move in steps, so that most refreshes leave most rows alone. */
const SCALE_STEP = 100;

/**
 * @param {Standing} row
 * @param {number} least
 * @param {number} most
 */
function scale({ rating, low, high }, least, most) {
  /** @param {number} value */
  const place = (value) => 100 * Math.min(1, Math.max(0, (value - least) / (most - least)));
  const [bar, dot] = [element("i", ""), element("b", "")];
  Object.assign(bar.style, { left: `${place(low)}%`, right: `${100 - place(high)}%` });
  dot.style.left = `${place(rating)}%`;
  const title = `${Math.round(low)} to ${Math.round(high)}`;
  return Object.assign(element("div", "scale", bar, dot), { title });
}

/** @param {Standing} row */
function label({ bot, rung, team, version, beats }) {
  const notes = [rung && "rung", bot === team && `v${version}`, !rung && beats && `✓ ${beats}`];
  return [name(bot), ...notes.flatMap((note) => (note ? [element("small", "", note)] : []))];
}

/**
 * @param {Season} season
 * @param {Standing[]} standings
 * @param {string} [ownTeam]
 */
export function showLeaderboard(season, standings, ownTeam) {
  const rated = standings.filter((row) => row.trials);
  const least = SCALE_STEP * Math.floor(Math.min(...rated.map((row) => row.low)) / SCALE_STEP);
  const most = SCALE_STEP * Math.ceil(Math.max(...rated.map((row) => row.high)) / SCALE_STEP);
  setText(byId("ranking-heading"), season.phase === "finished" ? "Final result" : "Leaderboard");
  showTable(
    "ranking",
    COLUMNS,
    standings.map((row) => ({ row, least, most, own: !row.rung && row.team === ownTeam })),
    ({ row }) => [
      [row.trials ? String(row.rank) : ""],
      label(row),
      row.trials
        ? [element("strong", "", row.rating.toFixed()), element("small", "", margin(row))]
        : ["unrated"],
      row.trials ? [scale(row, least, most)] : [],
      [row.trials.toLocaleString("en")],
    ],
    ({ row, own }) => (own ? "own" : row.rung ? "rung" : ""),
  );
  byId("ranking-empty").hidden = standings.length > 0 || season.phase !== "open";
  byId("leaders-section").hidden = !showChart(byId("leaders"), season.history, season, false);
  byId("close-section").hidden = !season.close_games.length;
  showCloseGames(season.close_games);
}
