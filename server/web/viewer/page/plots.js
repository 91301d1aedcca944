// Each of the game's gauges: its value at the cursor, over a plot of the whole run.

import { Watch, byId, element, fitCanvas, setText } from "viewer/dom.js";
import { indexAt } from "viewer/run.js";

/**
 * @import {Playback} from "viewer/playback.js"
 * @import {Series} from "viewer/run.js"
 * @typedef {{name: string, value: HTMLElement, cursor: HTMLElement, canvas: HTMLCanvasElement}} Plot
 */

const INSET_PIXELS = 3;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{series: Series, colour: string}[]} lines the shown trial's first
 * @param {number} end
 */
function paintPlot(canvas, lines, end) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { width, height } = fitCanvas(context);
  const least = Math.min(...lines.map(({ series }) => series.least));
  const range = Math.max(...lines.map(({ series }) => series.most)) - least || 1;
  const yOf = (/** @type {number} */ value) =>
    height - INSET_PIXELS - ((value - least) / range) * (height - 2 * INSET_PIXELS);
  context.clearRect(0, 0, width, height);
  context.lineJoin = "bevel";
  for (const line of lines.toReversed()) {
    const shown = line === lines[0];
    let [x, y] = [0, NaN];
    context.beginPath();
    for (const { time, value } of line.series.points) {
      const nextX = (width * time) / (end || 1);
      if (yOf(value) === y && nextX - x < 1) continue;
      [x, y] = [nextX, yOf(value)];
      context.lineTo(x, y);
    }
    const { fill = line.colour, stroke = fill } = shown ? line.series.look : {};
    const zero = yOf(Math.max(least, 0));
    /** @param {string} alpha */
    const paint = (alpha) => {
      const split = context.createLinearGradient(0, zero - 0.5, 0, zero + 0.5);
      split.addColorStop(0, fill + alpha);
      split.addColorStop(1, stroke + alpha);
      return split;
    };
    context.strokeStyle = paint(shown ? "ff" : "70");
    context.lineWidth = shown ? 1.6 : 1;
    context.stroke();
    if (!shown) continue;
    context.lineTo(x, zero);
    context.lineTo(0, zero);
    context.fillStyle = paint("24");
    context.fill();
  }
}

export class Plots {
  #panel = byId("plots");
  /** @type {Plot[]} */
  #plots = [];
  #namesWatch = new Watch();
  #linesWatch = new Watch();
  #playback;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
  }

  /** @param {string} name */
  #add(name) {
    const plot = {
      name,
      value: element("span", "value"),
      cursor: element("div", "cursor"),
      canvas: element("canvas", ""),
    };
    plot.canvas.onpointerdown = plot.canvas.onpointermove = ({ buttons, offsetX }) => {
      if (!buttons) return;
      this.#playback.playing = false;
      this.#playback.seek((this.#playback.end * offsetX) / plot.canvas.clientWidth);
    };
    const caption = element("figcaption", "", element("span", "", name), plot.value);
    this.#panel.append(
      element("figure", "plot", caption, element("div", "chart", plot.canvas, plot.cursor)),
    );
    return plot;
  }

  update() {
    const { run, runIndex, racers, time, end } = this.#playback;
    const names = [...(run?.series.keys() ?? [])];
    if (this.#namesWatch.changed(...names)) {
      this.#panel.replaceChildren();
      this.#plots = names.map((name) => this.#add(name));
    }
    const runs = racers.map(({ recording }) => recording.runs[runIndex]);
    const ends = runs.map((each) => each?.end);
    const repaints = this.#linesWatch.changed(
      this.#plots,
      this.#panel.clientWidth,
      this.#panel.clientHeight,
      ...runs,
      ...ends,
    );
    for (const { name, value, cursor, canvas } of this.#plots) {
      const lines = racers.flatMap(({ colour }, i) => {
        const series = runs[i]?.series.get(name);
        return series ? [{ series, colour }] : [];
      });
      if (repaints) paintPlot(canvas, lines, end);
      const { points, look } = lines[0].series;
      const now = points[Math.max(0, indexAt(points, time))].value;
      const decimals = Math.min(
        Math.round(-Math.log10(look.units[0])),
        Number.isInteger(now) ? 0 : 2,
      );
      setText(value, `${now.toFixed(Math.max(0, decimals))} ${look.unit ?? ""}`);
      cursor.style.left = `${Math.min(100, (100 * time) / (end || 1))}%`;
    }
  }
}
