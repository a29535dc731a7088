// Samples from the exact distribution that the solver wrote into the page.
import {
  AnimatedRunner,
  createAnnouncer,
  formatDecimal,
  bindActions,
  redrawOnResize,
  formatPolyline,
} from "./experiment.js";
import { formatInteger, translateText } from "./messages.js";
import { createElement, createSvg, initializeElements } from "./page.js";

const MAX_DRAWS = 100_000;
const RECENT = 14;
const HEIGHT = 190;
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

class Sample {
  drawCount = 0;
  total = 0;
  averages = [];
  recent = [];
  counts = [];

  constructor(outcomes) {
    let sum = 0;
    this.outcomes = outcomes;
    this.cumulativeChances = outcomes.map(([chance]) => (sum += chance));
  }

  drawOutcome() {
    if (this.drawCount === MAX_DRAWS) return;
    const randomPoint = Math.random() * this.cumulativeChances.at(-1);
    const outcome = this.outcomes[this.cumulativeChances.findIndex((end) => randomPoint < end)];
    const [, value, row] = outcome;
    this.drawCount++;
    this.recent = [outcome, ...this.recent.slice(0, RECENT - 1)];
    if (value === null) return;
    this.total += value;
    this.averages.push(this.total / (this.averages.length + 1));
    this.counts[row] = (this.counts[row] ?? 0) + 1;
  }
}

function renderToken([kind, text], pips) {
  const className = `qg-token qg-as-${kind.replace(" ", " qg-as-")}`;
  if (!kind.startsWith("die") || !pips) return createElement("span", className, text);
  const dots = PIPS[text - 1].map((n) =>
    createSvg("circle", { cx: 7 + (n % 3) * 7, cy: 7 + Math.floor(n / 3) * 7, r: 2.5 }),
  );
  return createElement("span", className, createSvg("svg", { viewBox: "0 0 28 28" }, ...dots));
}

/** Return the caption, the accessible description and the CSS class for a draw's `value`. */
function describeVerdict(value, { isChance, showsValue }) {
  if (value === null) return [translateText("thrown away"), translateText("thrown away"), "qg-dropped"];
  const [yes, no] = [translateText("yes"), translateText("no")];
  if (isChance) return value ? [`✓ ${yes}`, yes, "qg-hit"] : [no, no, ""];
  const amount = formatDecimal(value);
  return showsValue ? [amount, translateText("worth {amount}", { amount }), ""] : ["", "", ""];
}

function renderDraw([, value, , ...shown], data) {
  const faces = shown.map((n) => data.faces[n]);
  const [sign, description, className] = describeVerdict(value, data);
  const tokens = createElement("span", "qg-tokens", ...faces.map((face) => renderToken(face, data.pips)));
  const caption = faces.length === 1 && faces[0][1] === sign ? "" : sign;
  const picture = createElement("span", "qg-drawn", tokens, createElement("span", "qg-verdict", caption));
  picture.setAttribute("aria-hidden", "true");
  const accessibleText = [...new Set([faces.map((face) => face[2]).join(", "), description])]
    .filter(Boolean)
    .join(": ");
  return createElement("li", className, picture, createElement("span", "qg-unseen", accessibleText));
}

/** Plot the running average. The horizontal axis is logarithmic, so the first draws stay visible. */
function renderChart(width, averages, { ticks, exact, spread, band, conditional }) {
  const [low, high] = [ticks[0][0], ticks.at(-1)[0]];
  const powers = Math.max(3, Math.ceil(Math.log10(Math.max(1, averages.length) / 1.2)));
  const last = 1.2 * 10 ** powers;
  const [left, right, top, bottom] = [
    10 + 7 * Math.max(...ticks.map(([, text]) => text.length)),
    width - 16,
    8,
    HEIGHT - 38,
  ];
  const x = (n) => left + (Math.log(n) / Math.log(last)) * (right - left);
  const y = (value) => bottom - Math.min(1, Math.max(0, (value - low) / (high - low))) * (bottom - top);
  const listLogSteps = (end) => {
    const steps = [];
    for (let n = 1; n < end; n = Math.ceil(n * 1.01)) steps.push(n);
    return [...steps, end];
  };
  const parts = ticks.flatMap(([value, text]) => [
    createSvg("path", { class: "qg-rule", d: `M${left} ${y(value)}H${right}` }),
    createSvg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, text),
  ]);
  for (let power = 0; power <= powers; power++) {
    const n = 10 ** power;
    const anchor = power === powers && power > 3 ? { x: width, "text-anchor": "end" } : { x: x(n) };
    parts.push(createSvg("path", { class: "qg-rule", d: `M${x(n)} ${top}V${bottom + 4}` }));
    parts.push(createSvg("text", { y: bottom + 17, ...anchor }, formatInteger(n)));
  }
  const axis = conditional ? translateText("Draws kept") : translateText("Draws");
  const title = band ? translateText("{axis}. Shaded: one standard error either way", { axis }) : axis;
  parts.push(createSvg("text", { x: width / 2, y: HEIGHT - 4 }, title));
  if (band) {
    const sampleSizes = Array.from({ length: 61 }, (_, step) => last ** (step / 60));
    const getBandEdge = (sign) => sampleSizes.map((n) => [x(n), y(exact + (sign * spread) / Math.sqrt(n))]);
    parts.push(
      createSvg("path", {
        class: "qg-band",
        d: `${formatPolyline([...getBandEdge(1), ...getBandEdge(-1).reverse()])}z`,
      }),
    );
  }
  parts.push(createSvg("path", { class: "qg-target", d: `M${left} ${y(exact)}H${right}` }));
  if (averages.length) {
    // An average that is off the scale leaves the chart, rather than run along its edge.
    const tolerance = (high - low) / 1000;
    const isInRange = (n) => averages[n - 1] >= low - tolerance && averages[n - 1] <= high + tolerance;
    const d = listLogSteps(averages.length).map(
      (n, index, steps) =>
        `${index && (isInRange(n) || isInRange(steps[index - 1])) ? "L" : "M"}${x(n)} ${y(averages[n - 1])}`,
    );
    parts.push(createSvg("path", { class: "qg-trace", d: d.join("") }));
    if (isInRange(averages.length)) {
      parts.push(createSvg("circle", { class: "qg-tip", cx: x(averages.length), cy: y(averages.at(-1)), r: 4 }));
    }
  }
  const label = translateText("The running average against the number of draws, with the exact value as a dashed line.");
  return createSvg("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label }, ...parts);
}

function formatSummary({ drawCount, total, averages: { length: kept } }, { isChance, conditional, band, spread }) {
  if (!drawCount) return translateText("Nothing drawn yet.");
  const values = {
    count: drawCount,
    number: formatInteger(drawCount),
    dropped: formatInteger(drawCount - kept),
    kept: formatInteger(kept),
    hits: formatInteger(total),
    error: formatDecimal(spread / Math.sqrt(kept)),
  };
  return [
    conditional
      ? translateText(
          "{number} draw: {dropped} thrown away, {kept} kept.",
          "{number} draws: {dropped} thrown away, {kept} kept.",
          values,
        )
      : translateText("{number} draw.", "{number} draws.", values),
    isChance && kept && translateText("It happened in {hits} of {kept}.", values),
    band && kept && translateText("The standard error is {error}.", values),
    drawCount === MAX_DRAWS && translateText("That is the limit: reset to start again."),
  ]
    .filter(Boolean)
    .join(" ");
}

initializeElements(".qg-simulate", (card) => {
  const data = JSON.parse(card.dataset.simulation);
  data.conditional = data.outcomes.some(([, value]) => value === null);
  data.pips = data.faces.every(([kind, text]) => !kind.startsWith("die") || PIPS[text - 1]);
  const find = (selector) => card.querySelector(selector);
  const rows = [...card.querySelectorAll(".qg-tally tbody tr")];
  const announce = createAnnouncer(card);
  let sample = new Sample(data.outcomes);

  function drawChart() {
    const container = find(".qg-chart");
    container.replaceChildren(renderChart(container.clientWidth || 320, sample.averages, data));
  }

  function render(isFinished) {
    const kept = sample.averages.length;
    find(".qg-draws").replaceChildren(...sample.recent.map((outcome) => renderDraw(outcome, data)));
    find(".qg-draws").classList.toggle("qg-settled", isFinished);
    find(".qg-average dd").textContent = kept ? formatDecimal(sample.averages.at(-1)) : "–";
    find(".qg-count").textContent = formatSummary(sample, data);
    const shares = rows.map((_, n) => (sample.counts[n] ?? 0) / (kept || 1));
    const longest = Math.max(...shares, ...rows.map((row) => row.dataset.chance * 1.25));
    rows.forEach((row, n) => {
      row.querySelector(".qg-times").textContent = formatInteger(sample.counts[n] ?? 0);
      row.style.setProperty("--qg-share", shares[n] / longest);
      row.style.setProperty("--qg-exact", row.dataset.chance / longest);
    });
    drawChart();
    if (!isFinished) return;
    const last = find(".qg-draws .qg-unseen");
    const average = kept ? `${find(".qg-average dt").textContent}: ${find(".qg-average dd").textContent}.` : "";
    const lastDraw = last ? `${translateText("Last draw: {outcome}.", { outcome: last.textContent })} ` : "";
    announce(`${lastDraw}${formatSummary(sample, data)} ${average}`);
  }

  const runner = new AnimatedRunner(() => sample.drawOutcome(), render);
  bindActions(card, (action) => {
    if (action !== "reset") return runner.runSteps(Number(action));
    runner.finishSteps();
    sample = new Sample(data.outcomes);
    render(true);
  });
  render(false);
  redrawOnResize(find(".qg-chart"), drawChart);
});
