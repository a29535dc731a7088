// The blanks of one variant, graded together so that a part can follow from an earlier wrong answer.

import { Blank, listFollowThrough } from "./blanks.js";
import { translateText } from "./messages.js";

export class AnswerSheet {
  /** Whether any response has been graded as an attempt. */
  isAnswered = false;

  constructor(question) {
    const hints = [...question.querySelectorAll("template[data-mistake]")];
    const listHints = (part) => hints.filter(({ dataset }) => dataset.part === part);
    this.blanks = [...question.querySelectorAll(".qg-blank")].map(
      (element) => new Blank(element, listHints(element.dataset.part)),
    );
  }

  get isComplete() {
    return this.blanks.every(({ isCorrect }) => isCorrect);
  }

  /** Whether only written parts are open, and each already shows its rubric. */
  get awaitsSelfAssessment() {
    return this.blanks.every(({ isCorrect, input }) => isCorrect || input.rubric?.hidden === false);
  }

  get hasEmptyBlank() {
    return this.blanks.some(({ input }) => input.isEmpty);
  }

  findBlank(name) {
    return this.blanks.find(({ part }) => part === name);
  }

  listOpenParts() {
    return this.blanks.filter(({ isCorrect }) => !isCorrect).map(({ part }) => part);
  }

  /** Return the open blanks that are filled, or else one empty blank, which then asks for an answer. */
  selectBlanksToCheck() {
    const openBlanks = this.blanks.filter(({ isCorrect }) => !isCorrect);
    // A rubric may give away another key, so a written part is checked only when no other part is empty.
    const hasEmptyPart = openBlanks.some(({ input }) => input.isEmpty && !input.isSelfAssessed);
    const candidates = openBlanks.filter(({ input }) => !(hasEmptyPart && input.isSelfAssessed));
    const filledBlanks = candidates.filter(({ input }) => !input.isEmpty);
    const emptyBlank = candidates.find(({ hasFocus }) => hasFocus) ?? candidates[0];
    return filledBlanks.length || !emptyBlank ? filledBlanks : [emptyBlank];
  }

  /** Grade `blanks` and show their verdicts. Return the number of new wrong attempts. */
  gradeBlanks(blanks) {
    const attemptedBlanks = blanks.filter((blank) => blank.gradeResponse());
    this.isAnswered ||= blanks.some(({ result }) => result.name !== "unreadable");
    this.#showVerdicts(blanks);
    return attemptedBlanks.filter(({ result }) => !["right", "follow_through"].includes(result.name)).length;
  }

  /** Return the `total` number of parts that are graded automatically, and how many are `right`. */
  countMarks() {
    const blanks = this.blanks.filter(({ input }) => !input.isSelfAssessed);
    return { right: blanks.filter(({ isCorrect }) => isCorrect).length, total: blanks.length };
  }

  serializeState() {
    return { isAnswered: this.isAnswered, parts: this.blanks.map((blank) => [blank.part, blank.serializeState()]) };
  }

  restoreState({ isAnswered, parts }) {
    const states = new Map(parts);
    for (const blank of this.blanks) if (states.has(blank.part)) blank.restoreState(states.get(blank.part));
    this.isAnswered = isAnswered;
    this.#showVerdicts(this.blanks.filter(({ result }) => result));
  }

  #showVerdicts(blanks) {
    const followingParts = listFollowThrough(this.blanks);
    const advice = translateText("Check your working, or take a hint.");
    for (const blank of blanks) {
      if (followingParts.includes(blank.part)) {
        const message = translateText("That follows from your earlier answer. Correct that one, then this one.");
        blank.result = { ...blank.result, name: "follow_through", message };
      }
      blank.showVerdict({ showsLabel: this.blanks.length > 1, advice });
    }
  }
}
