// Games in words.

import { byId, element, formatScore } from "viewer/dom.js";
import { requestAsTeam } from "season/api.js";
import { button, formatMoment, link, name, showList } from "season/parts.js";

/** @import {Game, OwnGame} from "season/api.js" */

/** @type {Record<string, [verb: string, className: string]>} */
const RESULTS = { won: ["beat", "good"], lost: ["lost to", "bad"], drew: ["drew with", ""] };

/** @param {Game} game */
const wasAlone = (game) => game.rival_trial !== game.trial;

/** @param {Game} game */
function details(game) {
  const rival = game.rival_score === undefined ? "" : ` to ${formatScore(game.rival_score)}`;
  const scores = wasAlone(game) ? [`scored ${formatScore(game.score)}${rival}`] : [];
  return [...scores, game.map, formatMoment(game.ended_ms)];
}

/**
 * @param {(Node | string)[]} sentence
 * @param {string[]} notes
 * @param {Node[]} actions
 */
function item(sentence, notes, actions) {
  const words = element("p", "", ...sentence, element("span", "note", notes.join(" · ")));
  return element("li", "row", words, ...actions);
}

/**
 * @param {string} text
 * @param {string} href
 */
export const watchLink = (text, href) => Object.assign(link(text, href), { target: "_blank" });

/**
 * @param {Game} game
 * @returns {Game}
 */
function fromWinnersSide(game) {
  const { bot, score, trial, rival = "", rival_score = 0, rival_trial = 0 } = game;
  const winner = { bot: rival, score: rival_score, trial: rival_trial, result: "won" };
  const loser = { rival: bot, rival_score: score, rival_trial: trial };
  return game.result === "lost" ? { ...game, ...winner, ...loser } : game;
}

/** @param {Game[]} games */
export function showCloseGames(games) {
  showList(byId("close-games"), games.map(fromWinnersSide), (game) => {
    const outcome = game.result ? [` ${RESULTS[game.result][0]} `, name(game.rival ?? "")] : [];
    const watch = watchLink("Watch", `games/${game.trial}.html`);
    return item([name(game.bot), ...outcome], details(game), [watch]);
  });
}

/** @param {OwnGame} game */
async function showOutput({ trial }) {
  const output = await requestAsTeam(`games/${trial}/output`).then(
    (response) => response.text(),
    (error) => error.message,
  );
  byId("output-heading").textContent = `What your bot printed in trial ${trial}`;
  byId("output").textContent = output || "It printed nothing.";
  byId("output-dialog", HTMLDialogElement).showModal();
}

/** @param {OwnGame} game */
function describe(game) {
  const isTest = game.stage === "unrated" && (game.rival ?? game.bot) === game.bot;
  const [verb, className] = RESULTS[game.result ?? "drew"];
  const sentence = isTest
    ? ["Your bot played a test"]
    : game.rival === undefined
      ? ["You played alone"]
      : ["You ", element("strong", className, verb), " ", name(game.rival)];
  if (game.fault) sentence.push(`: ${game.fault}`);
  else if (game.rival_faulted) sentence.push(", whose bot broke down");
  else if (game.failures && wasAlone(game)) {
    const causes = [...new Set(game.failures.trim().split(" "))].join(", ");
    sentence.push(` (what went wrong: ${causes.replaceAll("_", " ")})`);
  }
  return sentence;
}

/** @param {OwnGame[]} games */
export function showOwnGames(games) {
  showList(byId("games"), games, (game) => {
    const actions = game.link
      ? [watchLink("Watch", game.link), button("Output", () => showOutput(game))]
      : [];
    return item(describe(game), [`v${game.version}`, ...details(game)], actions);
  });
}
