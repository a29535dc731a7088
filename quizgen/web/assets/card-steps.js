// Step by step: asks for the values of the solution one at a time. practice/step_html.py renders the steps.

import { gradeResponse } from "./answers.js";
import { Blank, listFollowThrough } from "./blanks.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";

let promptCount = 0;

export class StepGuide {
  /** The last response to each finished step, or null if the step was skipped. */
  #responses = [];
  #steps = [];
  #blank = null;
  #restoredBlankState;

  /** `handlePart(name, response, message)` gets each finished part. `message` is empty unless its key was shown. */
  constructor(card, handlePart) {
    Object.assign(this, { card, handlePart, root: card.findChild("guide") });
    this.form = this.root.querySelector("form");
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#checkStep();
    });
    this.form.elements.reveal.addEventListener("click", () => {
      const answer = this.#steps[this.#responses.length].display;
      this.#finishStep(translateText("That step gives {answer}.", { answer }), true);
    });
  }

  get isOpen() {
    return !this.root.hidden;
  }

  /** Show the first unfinished one of `steps`, whose last item has only text. */
  openSteps(steps) {
    const state = this.serializeState();
    [this.#steps, this.#responses, this.root.hidden] = [steps, state.responses.slice(0, steps.length - 1), false];
    this.card.findChild("guide-text").replaceChildren();
    this.#showResult("");
    this.#showStep(0);
    if (state.current && state.responses.length === this.#responses.length) this.#blank?.restoreState(state.current);
    if (this.#blank?.result) this.#blank.showVerdict({});
  }

  closeSteps() {
    this.root.hidden = true;
  }

  /** Close the steps, and replace their state with `state`, which is from `serializeState`. */
  resetSteps(state) {
    [this.#responses, this.#restoredBlankState, this.#blank] = [state?.responses ?? [], state?.current, null];
    this.closeSteps();
  }

  serializeState() {
    const current = this.#blank?.serializeState() ?? this.#restoredBlankState;
    return { isOpen: this.isOpen, responses: this.#responses, current };
  }

  focusStep() {
    (this.#blank?.input ?? this.card.findChild("guide-text")).focus({ preventScroll: true });
    this.root.lastElementChild.scrollIntoView({ block: "nearest" });
  }

  /** Show the first unfinished step. The text of the steps before `firstIndex` is already in the document. */
  #showStep(firstIndex) {
    const text = this.card.findChild("guide-text");
    const isAnswered = ({ isPart, name }) => isPart && this.card.sheet.findBlank(name).isCorrect;
    while (isAnswered(this.#steps[this.#responses.length])) this.#responses.push(null);
    const index = this.#responses.length;
    for (const { start, blocks } of this.#steps.slice(firstIndex, index + 1)) {
      const elements = blocks.map((innerHTML) => Object.assign(createElement("div", ""), { innerHTML }));
      text.replaceChildren(...[...text.children].slice(0, start), ...elements);
    }
    const step = this.#steps[index];
    this.form.hidden = !step.marking;
    this.#blank = step.marking ? this.#createBlank(step) : null;
    if (!this.#blank) return;
    const label = translateText("Step {number} of {total}", { number: index + 1, total: this.#steps.length - 1 });
    this.#blank.element.before(createElement("span", "qg-label", label));
    this.#blank.element.setAttribute("aria-label", label);
    text.lastElementChild.id = `qg-prompt-${++promptCount}`;
    this.#blank.element.setAttribute("aria-describedby", `${text.lastElementChild.id} ${this.#blank.feedback.id}`);
  }

  #createBlank({ name, marking, isPart }) {
    const container = this.card.findChild("guide-field");
    container.replaceChildren(this.root.querySelector("template").content.cloneNode(true));
    const element = container.querySelector("input");
    Object.assign(element.dataset, { part: name, marking: JSON.stringify(marking) });
    return new Blank(element, isPart ? this.card.sheet.findBlank(name).hints : []);
  }

  #checkStep() {
    this.#blank.gradeResponse();
    if (this.#blank.isCorrect) return this.#finishStep(this.#blank.result.message, false);
    if (this.#isFollowThrough()) {
      const answer = this.#steps[this.#responses.length].display;
      const message = translateText("That follows from your earlier answer. The right values give {answer}.", {
        answer,
      });
      return this.#finishStep(message, true);
    }
    this.#showResult("");
    this.#blank.showVerdict({ advice: translateText("Try again, or show this step.") });
    this.card.saveDraft();
    this.root.lastElementChild.scrollIntoView({ block: "nearest" });
  }

  #isFollowThrough() {
    const earlierItems = this.#responses.map((response, index) => {
      const { name, marking } = this.#steps[index];
      return { part: name, marking, result: response ? gradeResponse(marking, response) : undefined };
    });
    return listFollowThrough([...earlierItems, this.#blank]).includes(this.#blank.part);
  }

  #finishStep(message, wasShown) {
    const step = this.#steps[this.#responses.length];
    const response = this.#blank.input.response;
    // The result appears under the next step's text, so it names its own step.
    const result = `${this.#blank.element.getAttribute("aria-label")}: ${message}`;
    this.#responses.push(response);
    this.#showStep(this.#responses.length);
    this.#showResult(this.#blank ? result : `${result} ${translateText("Now answer the rest of the question.")}`);
    this.card.findChild("guide-result").classList.toggle("qg-shown", wasShown);
    this.focusStep();
    if (step.isPart) this.handlePart(step.name, wasShown ? step.response : response, wasShown ? message : "");
    this.card.saveDraft();
  }

  #showResult(message) {
    this.card.findChild("guide-result").textContent = message;
  }
}
