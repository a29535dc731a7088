// Renders a game of bandit.js: each belief, the agent's draws from them, and the regret.
import { Bandit, computeRelativeDensity } from "./bandit.js";
import {
  AnimatedRunner,
  createAnnouncer,
  formatDecimal,
  bindActions,
  redrawOnResize,
  formatPolyline,
} from "./experiment.js";
import { formatInteger, localizeNumber, NUMBER_SYMBOLS, translateText } from "./messages.js";
import { createSvg, initializeElements } from "./page.js";

const BELIEF_HEIGHT = 78;
const REGRET_HEIGHT = 130;
const POINTS = 200;

const getArmLabel = (index) => String.fromCharCode(65 + index);
const ITEM_SEPARATOR = NUMBER_SYMBOLS.decimal === "," ? "; " : ", ";
const formatBeta = ({ a, b }) =>
  Number.isInteger(a) && Number.isInteger(b)
    ? `Beta(${a}, ${b})`
    : `≈ Beta(${[a, b].map((shape) => localizeNumber(shape.toFixed(1))).join(ITEM_SEPARATOR)})`;
const formatPresses = (count) =>
  translateText("{number} press", "{number} presses", { count, number: formatInteger(count) });

/** Render a posterior density, with the draw marked on its axis and the true chance above it. */
function renderBelief(width, arm, draw, revealed) {
  const [left, right, top, bottom] = [6, width - 6, 16, BELIEF_HEIGHT - 16];
  const x = (chance) => left + chance * (right - left);
  const clampX = (chance, half) => Math.min(width - half, Math.max(half, x(chance)));
  const mode = (arm.a - 1) / (arm.a + arm.b - 2 || 1);
  const chances = [mode, ...Array.from({ length: POINTS + 1 }, (_, n) => n / POINTS)].sort((p, q) => p - q);
  const heights = chances.map((chance) => computeRelativeDensity(arm.a, arm.b, chance));
  // Height grows with the square root of the peak density, so that broad densities stay visible.
  const peak = heights.length / heights.reduce((sum, height) => sum + height);
  const rise = (bottom - top) * Math.min(1, 0.35 * Math.sqrt(peak));
  const curve = chances.map((chance, n) => [x(chance), bottom - heights[n] * rise]);
  const parts = [
    createSvg("path", { class: "qg-band", d: `${formatPolyline([[left, bottom], ...curve, [right, bottom]])}z` }),
    createSvg("path", { class: "qg-axis", d: `M${left} ${bottom + 3}v-3H${right}v3M${x(0.5)} ${bottom}v3` }),
    createSvg("path", { class: "qg-curve", d: formatPolyline(curve) }),
  ];
  for (const end of [0, 1]) {
    if (draw === undefined || Math.abs(x(draw) - x(end)) > 52)
      parts.push(createSvg("text", { x: x(end), y: bottom + 14 }, end));
  }
  if (revealed) {
    parts.push(createSvg("path", { class: "qg-truth", d: `M${x(arm.chance)} ${top - 2}V${bottom}` }));
    parts.push(
      createSvg(
        "text",
        { class: "qg-truth-text", x: clampX(arm.chance, 40), y: 10 },
        translateText("true {chance}", { chance: formatDecimal(arm.chance) }),
      ),
    );
  }
  if (draw !== undefined) {
    parts.push(createSvg("circle", { class: "qg-draw", cx: x(draw), cy: bottom - 1, r: 4.5 }));
    parts.push(
      createSvg(
        "text",
        { class: "qg-draw-text", x: clampX(draw, 42), y: bottom + 14 },
        translateText("drew {chance}", { chance: formatDecimal(draw) }),
      ),
    );
  }
  let label = translateText("Belief {belief}.", { belief: formatBeta(arm) });
  if (revealed) label += ` ${translateText("True chance {chance}.", { chance: formatDecimal(arm.chance) })}`;
  return createSvg("svg", { viewBox: `0 0 ${width} ${BELIEF_HEIGHT}`, role: "img", "aria-label": label }, ...parts);
}

function renderRegretChart(width, history) {
  const [left, right, top, bottom] = [6, width - 6, 38, REGRET_HEIGHT - 20];
  const [regret, randomRegret] = history.at(-1) ?? [0, 0];
  const pressCount = Math.max(20, history.length);
  const maxRegret = Math.max(4, regret, randomRegret);
  const formatSeries = (column) =>
    formatPolyline(
      Array.from({ length: POINTS + 1 }, (_, step) => {
        const n = Math.round((step * history.length) / POINTS);
        return [
          left + (n / pressCount) * (right - left),
          bottom - ((history[n - 1]?.[column] ?? 0) / maxRegret) * (bottom - top),
        ];
      }),
    );
  const renderLegendEntry = (className, y, text) => [
    createSvg("path", { class: className, d: `M${left} ${y - 4}h20` }),
    createSvg("text", { x: left + 26, y, "text-anchor": "start" }, text),
  ];
  const values = { regret: formatDecimal(regret), baseline: formatDecimal(randomRegret) };
  const label = translateText(
    "Regret after {number} press: {regret}. At random: {baseline}.",
    "Regret after {number} presses: {regret}. At random: {baseline}.",
    { count: history.length, number: formatInteger(history.length), ...values },
  );
  return createSvg(
    "svg",
    { viewBox: `0 0 ${width} ${REGRET_HEIGHT}`, role: "img", "aria-label": label },
    ...renderLegendEntry("qg-blind", 12, translateText("Regret of pressing at random: {baseline}", values)),
    ...renderLegendEntry("qg-loss", 28, translateText("Regret in this game")),
    createSvg("path", { class: "qg-axis", d: `M${left} ${top}V${bottom}H${right}` }),
    createSvg("path", { class: "qg-blind", d: formatSeries(1) }),
    createSvg("path", { class: "qg-loss", d: formatSeries(0) }),
    createSvg("text", { x: left, y: bottom + 15 }, "0"),
    createSvg("text", { x: right, y: bottom + 15, "text-anchor": "end" }, formatPresses(pressCount)),
  );
}

function describeLastPress({ last, arms }) {
  if (!last) return translateText("Each button wins with its own hidden chance. Press one, or let the agent choose.");
  const values = { name: getArmLabel(last.arm), belief: formatBeta(arms[last.arm]) };
  return `${describeOutcome(last, values)} ${translateText("The belief about {name} is now {belief}.", values)}`;
}

function describeOutcome({ arm, draws, won }, { name }) {
  const values = { name, draw: draws && formatDecimal(draws[arm]) };
  if (!draws) {
    return won
      ? translateText("You pressed {name} and won.", values)
      : translateText("You pressed {name} and lost.", values);
  }
  return won
    ? translateText("The largest draw was {name}’s, {draw}, so the agent pressed {name} and won.", values)
    : translateText("The largest draw was {name}’s, {draw}, so the agent pressed {name} and lost.", values);
}

initializeElements(".qg-thompson", (card) => {
  const find = (selector) => card.querySelector(selector);
  const rows = [...card.querySelectorAll(".qg-arm")];
  const announce = createAnnouncer(card);
  let game, revealed, agentPlayed;

  function resetGame() {
    game = new Bandit(JSON.parse(card.dataset.chances));
    revealed = agentPlayed = false;
    readSwitches();
  }

  function readSwitches() {
    for (const container of card.querySelectorAll("[data-switch]")) game[container.dataset.switch] = container.checked;
  }

  function render() {
    rows.forEach((row, n) => {
      const [arm, container] = [game.arms[n], row.querySelector(".qg-belief")];
      container.replaceChildren(renderBelief(container.clientWidth || 200, arm, game.last?.draws?.[n], revealed));
      const record = translateText("won {wins} of {presses}", { wins: arm.wins, presses: arm.pressCount });
      row.querySelector(".qg-record").textContent = `${formatBeta(arm)}\n${record}`;
      row.dataset.resultLabel = game.last?.won ? translateText("won") : translateText("lost");
      row.dataset.result = game.last?.arm === n ? (game.last.won ? "won" : "lost") : "";
    });
    // Regret moves only when a worse button is pressed, which would give the answer away.
    const open = revealed || agentPlayed;
    find(".qg-story").textContent = describeLastPress(game);
    find(".qg-presses dd").textContent = formatInteger(game.history.length);
    find(".qg-wins dd").textContent = formatInteger(game.wins);
    find(".qg-regret dd").textContent = open ? formatDecimal(game.history.at(-1)?.[0] ?? 0) : translateText("hidden");
    find("[data-action=reveal]").textContent = revealed ? translateText("Hide") : translateText("Reveal");
    const container = find(".qg-chart");
    container.replaceChildren(...(open ? [renderRegretChart(container.clientWidth || 320, game.history)] : []));
  }

  function renderAndAnnounce(isFinished) {
    render();
    if (!isFinished) return;
    const score = translateText("{wins} in {presses}. Regret {regret}.", {
      wins: translateText("{number} win", "{number} wins", { count: game.wins, number: formatInteger(game.wins) }),
      presses: formatPresses(game.history.length),
      regret: find(".qg-regret dd").textContent,
    });
    announce(`${describeLastPress(game)} ${score}`);
  }

  const runner = new AnimatedRunner(() => game.playStep(), renderAndAnnounce);
  bindActions(card, (action, button) => {
    runner.finishSteps();
    if (action === "reveal") {
      revealed = !revealed;
      render();
      const truths = game.arms.map(({ chance }, n) => `${getArmLabel(n)}: ${formatDecimal(chance)}`);
      announce(
        revealed
          ? translateText("The true chances are {chances}.", { chances: truths.join(ITEM_SEPARATOR) })
          : translateText("The chances are hidden."),
      );
    } else if (action === "reset" || action === "press") {
      if (action === "reset") resetGame();
      else game.pressArm(rows.indexOf(button.parentElement));
      renderAndAnnounce(true);
    } else {
      agentPlayed = true;
      runner.runSteps(Number(action));
    }
  });
  card.addEventListener("change", readSwitches);
  resetGame();
  render();
  redrawOnResize(card, render);
});
