// The input of each answer type. Each has a `control` that carries its label, a JSON `response`, and `gradeResponse`,
// which returns {name, value, message, mistake}. `value` is null if the response is not an attempt.

import { gradeResponse } from "./answers.js";
import { gradeFormula } from "./expression-formula.js";
import { translateText } from "./messages.js";

const makeEmptyResult = (message) => ({ name: "unreadable", value: null, message });
let groupCount = 0;

class NumberInput {
  constructor(element, marking) {
    Object.assign(this, { control: element, marking });
  }

  get response() {
    return this.control.value;
  }

  set response(text) {
    this.control.value = text;
  }

  get isEmpty() {
    return !this.control.value.trim();
  }

  gradeResponse() {
    return gradeResponse(this.marking, this.response);
  }

  focus() {
    this.control.focus();
  }
}

class FormulaInput extends NumberInput {
  gradeResponse() {
    return gradeFormula(this.marking, this.response);
  }
}

/** Radio buttons or checkboxes. `marking.right` and `marking.mistakes` are lists of selections, as sorted indexes. */
class ChoiceInput {
  constructor(element, marking) {
    Object.assign(this, { control: element, marking, options: [...element.querySelectorAll("input")] });
    const name = `qg-choice-${++groupCount}`;
    for (const option of this.options) option.name = name;
    // The last checkbox is "None of these", which distinguishes an empty selection from no response.
    const noneOption = element.querySelector("[data-none]");
    element.addEventListener("input", ({ target }) => {
      if (!noneOption || !target.checked) return;
      for (const option of this.options) option.checked &&= (option === noneOption) === (target === noneOption);
    });
  }

  get response() {
    return this.options.flatMap(({ checked }, index) => (checked ? [index] : []));
  }

  set response(indexes) {
    this.options.forEach((option, index) => (option.checked = indexes.includes(index)));
  }

  get isEmpty() {
    return !this.response.length;
  }

  gradeResponse() {
    if (this.isEmpty) return makeEmptyResult(translateText("Choose an option first."));
    const value = this.response.filter((index) => !("none" in this.options[index].dataset));
    const isSelected = (indexes) => String(indexes) === String(value);
    if (this.marking.right.some(isSelected)) return { name: "right", value, message: translateText("Right.") };
    const mistake = this.marking.mistakes.findIndex(isSelected);
    return { name: mistake < 0 ? "wrong" : "mistake", value, message: translateText("Not quite."), mistake };
  }

  focus() {
    (this.options.find(({ checked }) => checked) ?? this.options[0]).focus();
  }
}

/** A text area. The first check shows the rubric, and the next one grades the items that the reader has ticked. */
class WrittenInput {
  isSelfAssessed = true;

  constructor(element) {
    this.control = element.querySelector("textarea");
    this.rubric = element.querySelector(".qg-rubric");
    this.items = [...this.rubric.querySelectorAll("input")];
  }

  get response() {
    return { text: this.control.value, ticks: this.rubric.hidden ? null : this.items.map(({ checked }) => checked) };
  }

  set response({ text, ticks }) {
    [this.control.value, this.rubric.hidden] = [text, !ticks];
    this.items.forEach((item, index) => (item.checked = ticks?.[index]));
  }

  get isEmpty() {
    return !this.control.value.trim();
  }

  gradeResponse() {
    if (this.isEmpty) return makeEmptyResult(translateText("There is no answer here yet."));
    this.rubric.hidden = false;
    const value = this.items.flatMap(({ checked }, index) => (checked ? [index] : []));
    if (!value.length) {
      const message = translateText("Compare your answer with the solution. Tick what it covers, then press Check.");
      return { name: "compare", value: null, message };
    }
    if (value.length === this.items.length) return { name: "right", value, message: translateText("Complete.") };
    const counts = { count: value.length, total: this.items.length };
    return {
      name: "rough",
      value,
      message: translateText("Your answer covers {count} of {total}. Add the rest.", counts),
    };
  }

  focus() {
    this.control.focus();
  }
}

export const INPUT_CLASSES = { number: NumberInput, formula: FormulaInput, choice: ChoiceInput, written: WrittenInput };
