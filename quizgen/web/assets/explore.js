// Looks up the state that the controls name. Every state was solved when the site was built.
import { loadData, LoadingStatus } from "./data-loader.js";
import { createAnnouncer } from "./experiment.js";
import { translateText } from "./messages.js";
import { createElement, initializeElements } from "./page.js";

const findNearest = (available, requestedIndex) =>
  available.reduce((best, at) => (Math.abs(at - requestedIndex) < Math.abs(best - requestedIndex) ? at : best));

const DESCRIBERS = {
  mfrac: ([numerator, denominator]) => translateText("{numerator} over {denominator}", { numerator, denominator }),
  msup: ([base, exponent]) => translateText("{base} to the power {exponent}", { base, exponent }),
  msub: ([base, index]) => translateText("{base} sub {index}", { base, index }),
  msqrt: (parts) => ` ${translateText("the square root of {radicand}", { radicand: parts.join("") })} `,
};

/** Return the text of `node` for screen readers, with words for fractions, powers and roots. */
function describeNode(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.localName === "svg") return "";
  const parts = [...node.childNodes].map(describeNode);
  const text = DESCRIBERS[node.localName]?.(parts) ?? parts.join("");
  return node.matches("p, li, th, td, mo, mtd") ? ` ${text} ` : text;
}

const collapseWhitespace = (text) => text.replace(/\s+/g, " ").trim();
const describeResult = (result) =>
  collapseWhitespace(describeNode(result)) ||
  [...result.querySelectorAll("svg")].map((svg) => svg.getAttribute("aria-label")).join(" ");

initializeElements(".qg-explore", (card) => {
  const statesUrl = new URL(card.dataset.states, location.href);
  const result = card.querySelector(".qg-result");
  const announce = createAnnouncer(card);
  const loadingStatus = new LoadingStatus();
  result.before(loadingStatus.element);
  // `requestedIndex` persists while another control makes that value unavailable.
  const controls = [...card.querySelectorAll(".qg-setting")].map((container) => ({
    container,
    slider: container.querySelector("[type=range]"),
    radios: [...container.querySelectorAll("[type=radio]")],
    requestedIndex: Number(container.dataset.at),
    pendingSliderIndex: null,
  }));
  const loadStates = () => loadData(statesUrl);
  // A failed preload is reported when a control changes.
  const preloadStates = () => loadStates().catch(() => {});

  function updateSliderLabel({ container, slider }) {
    slider.setAttribute("aria-valuetext", collapseWhitespace(describeNode(container.querySelector(".qg-value"))));
    slider.style.setProperty("--qg-filled", slider.max > 0 ? slider.value / slider.max : 0);
  }

  function renderState({ texts, patterns, states }) {
    controls.forEach((control, n) => {
      const available = [...new Set(states.map(([state]) => state[n]))].sort((a, b) => a - b);
      if (control.pendingSliderIndex !== null)
        control.requestedIndex = available[Math.min(control.pendingSliderIndex, available.length - 1)];
      control.pendingSliderIndex = null;
      const at = findNearest(available, control.requestedIndex);
      states = states.filter(([state]) => state[n] === at);
      control.radios.forEach((radio, position) => {
        radio.checked = position === at;
        radio.parentElement.hidden = !available.includes(position);
      });
      if (!control.slider) return;
      Object.assign(control.slider, { max: available.length - 1, value: available.indexOf(at) });
      control.container.querySelector(".qg-value").innerHTML = texts[n][at];
      updateSliderLabel(control);
    });
    const [[, pattern, ...substitutions]] = states;
    // Shrinking the card during a drag would shift the layout.
    result.style.minHeight = `${result.offsetHeight}px`;
    result.innerHTML = patterns[pattern].map((literal, n) => literal + (substitutions[n] ?? "")).join("");
    // The theme does this for the tables that a page starts with.
    for (const table of result.querySelectorAll("table")) {
      const frame = createElement("div", "md-typeset__table");
      table.replaceWith(createElement("div", "md-typeset__scrollwrap", frame));
      frame.append(table);
    }
    announce(describeResult(result));
  }

  controls.forEach((control, n) => {
    for (const radio of control.radios) radio.name = `${card.getAttribute("aria-labelledby")}-choice-${n}`;
    for (const input of control.container.querySelectorAll("input")) input.disabled = false;
    if (control.slider) updateSliderLabel(control);
    control.container.addEventListener("pointerenter", preloadStates);
    control.container.addEventListener("focusin", preloadStates);
    control.container.addEventListener("input", ({ target }) => {
      control[control.slider ? "pendingSliderIndex" : "requestedIndex"] = Number(target.value);
      // The numbers on display no longer match the controls.
      card.classList.add("qg-stale");
      loadingStatus.run(loadStates, (data) => {
        card.classList.remove("qg-stale");
        renderState(data);
        if (document.activeElement === loadingStatus.element) target.focus();
      });
    });
  });
});
