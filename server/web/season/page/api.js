// What the server says, and how to ask it. The token travels only in a header.

/**
 * @typedef {{rating: number, low: number, high: number, trials: number}} Rated
 * @typedef {Rated & {rank: number, bot: string, rung: boolean, team?: string, version?: number,
 *   beats?: string}} Standing
 * @typedef {{trial: number, stage: string, ended_ms: number, map: string, bot: string,
 *   score: number, rival?: string, rival_trial?: number, rival_score?: number, result?: string}}
 *   Game
 * @typedef {Game & {version: number, failures: string, fault?: string, rival_faulted: boolean,
 *   link?: string}} OwnGame
 * @typedef {Rated & {version: number, sent_ms: number}} RatedVersion
 * @typedef {{team: string, versions: RatedVersion[]}} History
 * @typedef {{title: string, game: string, phase: string, now_ms: number, until_ms?: number,
 *   trials: number, playing: number, round: number, rounds: number, close_games: Game[],
 *   history: History[], rungs: Standing[], upload_limit_mb: number, kits: string[]}} Season
 * @typedef {RatedVersion & {id: number, file: string, state: string, kept: boolean, link?: string,
 *   log?: string}} Version
 * @typedef {{bot: string, rank: number, won: number, drew: number, lost: number}} Rival
 * @typedef {{team: string, wait_s: number, standing?: Standing, versions: Version[],
 *   rivals: Rival[]}} Team
 */

const UNAUTHORIZED = 401;
const TOKEN_KEY = `syrtis token for ${location.pathname}`;
export const UNREACHABLE = "The server cannot be reached.";

export class SignedOut extends Error {}

export const token = () => localStorage.getItem(TOKEN_KEY) ?? "";

/** @param {string} value empty to sign out */
export function setToken(value) {
  // A header cannot carry just any text, and no token has any but these.
  if (value) localStorage.setItem(TOKEN_KEY, value.trim().replace(/[^!-~]/g, "?"));
  else localStorage.removeItem(TOKEN_KEY);
}

/**
 * In the server's own words, unless a proxy gave the answer.
 * @param {number} status
 * @param {string} body
 */
export function refusal(status, body) {
  const said = body.startsWith("{") ? JSON.parse(body).error : `the server answered ${status}`;
  const sentence = `${said[0].toUpperCase()}${said.slice(1)}.`;
  return status === UNAUTHORIZED ? new SignedOut(sentence) : new Error(sentence);
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

/** @param {string} path */
export const ask = async (path) => (await request(path)).json();

/** @param {string} path */
export const requestAsTeam = (path, method = "GET") =>
  request(path, { method, headers: { Authorization: `Bearer ${token()}` } });

/** @param {string} path */
export const askAsTeam = async (path) => (await requestAsTeam(path)).json();
