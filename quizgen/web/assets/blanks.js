// One blank of a problem: its input and its feedback element.

import { INPUT_CLASSES } from "./blank-inputs.js";
import { findFollowThrough } from "./expression-follow-through.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";

let blankCount = 0;

export class Blank {
  /** The latest result of grading, or undefined if the response has changed since. */
  result;
  #attemptCount = 0;
  #lastValue = null;

  /** `element` has the class qg-blank. `hints` are the templates for the part's known mistakes, in order. */
  constructor(element, hints = []) {
    Object.assign(this, { element, hints, part: element.dataset.part, marking: JSON.parse(element.dataset.marking) });
    this.input = new INPUT_CLASSES[element.dataset.input](element, this.marking);
    this.feedback = Object.assign(createElement("div", "qg-feedback"), { id: `qg-feedback-${++blankCount}` });
    this.feedback.setAttribute("role", "status");
    // After the paragraph or table that holds the input, and after the feedback of the blanks before it there.
    let last = element.closest("table") ?? element.closest("p") ?? element;
    while (last.nextElementSibling?.matches(".qg-feedback")) last = last.nextElementSibling;
    last.after(this.feedback);
    this.input.control.setAttribute("aria-describedby", this.feedback.id);
    element.addEventListener("input", () => this.#clearVerdict());
  }

  get isCorrect() {
    return this.result?.name === "right";
  }

  get hasFocus() {
    return this.element.contains(document.activeElement);
  }

  /** Grade the response. Return true if it is a new attempt, which an unreadable or repeated response is not. */
  gradeResponse() {
    this.result = this.input.gradeResponse();
    const isAttempt = this.result.value != null && String(this.result.value) !== this.#lastValue;
    if (isAttempt) [this.#attemptCount, this.#lastValue] = [this.#attemptCount + 1, String(this.result.value)];
    return isAttempt;
  }

  /** Show `result`. `advice` follows the verdict `wrong`. `showsLabel` names the blank. */
  showVerdict({ showsLabel = false, advice = "" }) {
    const { name, value, message, mistake } = this.result;
    this.element.dataset.verdict = this.feedback.dataset.verdict = name;
    if (this.input.control.matches("input, [role=radiogroup]")) {
      this.input.control.setAttribute("aria-invalid", name !== "right");
    }
    const content = createElement("div", "", createElement(value == null ? "span" : "b", "", message), " ");
    if (showsLabel)
      content.prepend(createElement("span", "qg-which", `${this.input.control.getAttribute("aria-label")}: `));
    if (name === "mistake") content.append(this.hints[mistake].content.cloneNode(true));
    if (name === "wrong") content.append(advice);
    if (value != null && this.#attemptCount > 1) {
      content.append(
        " ",
        createElement("small", "", translateText("Attempt {number}", { number: this.#attemptCount })),
      );
    }
    this.feedback.replaceChildren(content);
  }

  serializeState() {
    return [this.input.response, Boolean(this.result), this.#attemptCount, this.#lastValue];
  }

  /** Invert `serializeState`. The caller shows the verdict. */
  restoreState([response, wasChecked, attemptCount, lastValue]) {
    this.input.response = response;
    if (wasChecked) this.gradeResponse();
    [this.#attemptCount, this.#lastValue] = [attemptCount, lastValue];
  }

  #clearVerdict() {
    // A hint stays visible while the answer is edited, but any other verdict would be stale.
    if (["right", "follow_through"].includes(this.result?.name)) this.feedback.replaceChildren();
    this.result = undefined;
    delete this.element.dataset.verdict;
    this.input.control.removeAttribute("aria-invalid");
  }
}

/**
 * Return the names of the `items` whose response is not right, but follows from earlier wrong responses. An item is
 * {part, marking, result}, as a Blank is, and items are in the order in which they are asked.
 */
export function listFollowThrough(items) {
  const entries = items
    .filter(({ marking }) => marking.rules && marking.key)
    .map(({ part, marking: { kind, key, dependency }, result }) => ({
      name: part,
      kind,
      key,
      dependency,
      verdict: result,
    }));
  return [...findFollowThrough(entries).keys()];
}
