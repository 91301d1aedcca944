// Runs the real programs, and a headless browser to look at their pages.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");
/** "chromium" or "firefox" */
export const ENGINE = process.env.ENGINE ?? "chromium";
const SCREENSHOTS = join(BUILD, "screenshots", ENGINE);
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60000);

export const scratch = mkdtempSync(join(tmpdir(), "syrtis-page-"));
const children = new Map();
process.on("exit", () => {
  for (const child of children.keys()) child.kill();
  rmSync(scratch, { recursive: true });
});

export function syrtis(...args) {
  const options = { cwd: scratch, encoding: "utf8", stdio: "pipe" };
  return execFileSync(join(BUILD, "syrtis"), args, options);
}

/** Plays in lockstep, and gives the recording's name. */
export function record(name, ...args) {
  syrtis("match", "--lockstep", "--record", name, ...args);
  return name;
}

/** A running program. `printed(pattern)` waits for its output, and gives the first group. */
export function start(program, ...args) {
  const child = spawn(join(BUILD, program), args, { cwd: scratch });
  const exited = once(child, "close");
  children.set(child, exited);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  return {
    exited,
    async printed(pattern) {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
        const found = pattern.exec(output);
        if (found) return found[1];
        if (child.stdout.closed && child.stderr.closed) break;
        await new Promise((wake) => setTimeout(wake, 10));
      }
      throw new Error(`${program} never printed ${pattern}, only: ${output}`);
    },
    async port() {
      return Number(await this.printed(/connection on port (\d+)/));
    },
    url() {
      return this.printed(/watch at (\S+)\n/);
    },
    async stop() {
      child.kill();
      return (await exited)[0];
    },
  };
}

export function startServer(...args) {
  return start("syrtis", "serve", "-p", "0", ...args);
}

export async function stopAll() {
  for (const child of children.keys()) child.kill();
  await Promise.all(children.values());
  children.clear();
}

const located = (lookup) => execFileSync("sh", ["-c", lookup]).toString().trim();

export function launch() {
  if (ENGINE === "firefox") {
    // This channel drives an ordinary Firefox, through WebDriver BiDi. Playwright is pinned, since
    // later versions send a command that Firefox ESR lacks.
    const executablePath = located("command -v firefox || command -v firefox-esr");
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = process.env.CHROMIUM ?? located("command -v chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** `page.problems` collects script errors, dialogs, and requests that leave the page's server. */
export async function open(browser, url, viewport = { width: 1400, height: 850 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE_MS);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("dialog", (dialog) => page.problems.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    const own = request.url().startsWith(url.split("#")[0]) || request.url().startsWith("data:");
    if (!own) page.problems.push(`request: ${request.url()}`);
  });
  await page.goto(url);
  return page;
}

/** Waits until the page has drawn what it was last told. */
export function painted(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** Moves the timeline to a share of its length, which also pauses. */
export async function scrub(page, share) {
  await page.locator("#timeline").evaluate((slider, part) => {
    slider.value = String(Math.round(slider.max * part));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }, share);
  await painted(page);
}

export function screenshot(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  return page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
}

export function exported(...recordings) {
  syrtis("view", "-o", "page.html", ...recordings);
  return pathToFileURL(join(scratch, "page.html")).href;
}

/** How many of the picture's pixels are close to a colour. */
export async function pixelsOf(page, colour) {
  await painted(page);
  return page.locator("#picture").evaluate((canvas, wanted) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += wanted.every((part, j) => Math.abs(data[i + j] - part) < 12);
    return count;
  }, colour);
}

/** In the page: the first of its recordings, whole. */
export function firstRecording(page) {
  return page.evaluateHandle(async () => {
    const { Library } = await import("viewer/library.js");
    return new Promise((loaded) => {
      const library = new Library(() => {
        const recording = library.recording(1);
        if (recording.complete) loaded(recording);
      });
      library.openEmbedded([...document.querySelectorAll(".recording")]);
    });
  });
}

export const pictureOf = async (page) => {
  await painted(page);
  return page.locator("#picture").evaluate((canvas) => canvas.toDataURL());
};
