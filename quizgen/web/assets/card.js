// A practice card, as html/practice.html.jinja renders it. It shows one variant, and handles its buttons.

// Any variant may hold a formula or a table, even where the first does not.
import "./scrolling.js";
import "./symbols.js";

import { AnswerSheet } from "./card-answers.js";
import { AttemptRecorder } from "./card-attempt.js";
import { HintList } from "./card-hints.js";
import { CardStatus } from "./card-status.js";
import { StepGuide } from "./card-steps.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";
import { chooseNextCode, listCodes, markSeen } from "./pools.js";
import { listAttempts, observeProgress } from "./progress.js";

const scrollToElement = (element) => element?.scrollIntoView({ block: "nearest" });

/**
 * Dispatches "problem" on `root` when it shows another variant. `sheet` is null while it shows none.
 *
 * Options: `draft` stores the work. `choosePool` returns the pool for Another. `getHomeUrl` returns the URL of a copied
 * link. `lesson` is the path of the card's lesson. `concealsTitle` hides the title until the first answer. `isExam`
 * disables every control until `finishExam`. If `recordsProgress` is false, attempts are not saved.
 */
export class Card {
  sheet = null;
  #recorder = null;

  constructor(root, options) {
    Object.assign(this, { root, recordsProgress: true, concealsTitle: false, isExam: false }, options);
    this.choosePool ??= () => this.pool;
    this.status = new CardStatus(root);
    this.hints = new HintList(this);
    this.guide = new StepGuide(this, (...parameters) => this.#acceptStep(...parameters));
    this.solution = this.findChild("solution");
    this.buttons = root.querySelector("form").elements;
    root.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.isExam) this.#checkAnswers();
    });
    this.buttons.hint.addEventListener("click", () => this.#showHint());
    this.buttons.steps.addEventListener("click", () => this.#toggleSteps());
    this.buttons.solution.addEventListener("click", () => (this.solution.open ^= true));
    this.buttons.another.addEventListener("click", async () => (await this.showAnother()) && this.focusQuestion());
    this.buttons.link.addEventListener("click", () => this.#copyLink());
    this.buttons.link.hidden = !this.getHomeUrl;
    this.solution.addEventListener("toggle", () => this.#handleSolutionToggle());
    root.addEventListener("input", () => this.saveDraft());
    observeProgress(root, () => this.#renderState());
    root.classList.add("qg-live");
  }

  findChild(name) {
    return this.root.querySelector(`.qg-${name}`);
  }

  /** Activate the first variant of `pool`, which the page contains, and restore the draft `state` of it. */
  adoptVariant(pool, state) {
    this.#initializeVariant(pool, listCodes(pool)[0], state);
  }

  /** Show a variant with the draft `state`, and return whether that succeeded. On failure, the current one stays. */
  async openVariant(pool, code, state) {
    const retry = async () => (await this.openVariant(pool, code, state)) && this.focusQuestion();
    const variant = await this.status.loadVariant(pool, code, retry);
    if (!variant) return false;
    this.solution.open = false;
    this.findChild("question").innerHTML = variant.question;
    this.findChild("steps").innerHTML = variant.solution;
    this.#initializeVariant(pool, code, state);
    this.saveDraft();
    this.root.dispatchEvent(new Event("problem"));
    return true;
  }

  async showAnother() {
    const pool = this.choosePool();
    const attemptedCodes = listAttempts(pool.family).map(({ code }) => code);
    const { code, isRepeat } = chooseNextCode(pool, attemptedCodes, this.code);
    const count = listCodes(pool).length;
    const isShown = await this.openVariant(pool, code);
    if (isShown && isRepeat && count === 1) this.status.showNote(translateText("This one has no other form."));
    if (isShown && isRepeat && count > 1) {
      this.status.showNote(translateText("You have seen all {count} of these, so they now repeat.", { count }));
    }
    return isShown;
  }

  clearVariant() {
    this.sheet = this.pool = this.code = null;
    this.solution.open = false;
    this.findChild("question").replaceChildren();
    this.hints.clearHints();
    this.guide.resetSteps();
    this.status.cancelRequest();
    this.#renderState();
  }

  /** Grade every blank, record the attempt, and enable the controls. Return the result of `AnswerSheet.countMarks`. */
  finishExam() {
    this.isExam = this.concealsTitle = false;
    this.sheet.gradeBlanks(this.sheet.blanks);
    const marks = this.sheet.countMarks();
    if (marks.total) this.#recorder.recordResponses(marks.total - marks.right, this.sheet.isComplete);
    this.saveDraft();
    return marks;
  }

  saveDraft() {
    if (!this.sheet) return;
    this.#renderState();
    this.draft.saveState({
      ...this.#recorder.serializeState(),
      blanks: this.sheet.serializeState(),
      hintCount: this.hints.shownCount,
      guide: this.guide.serializeState(),
      showsSolution: this.solution.open,
    });
  }

  /** Show an alert above the question, until the question is replaced. */
  showWarning(text) {
    const warning = createElement("p", "qg-warning", text);
    warning.setAttribute("role", "alert");
    this.findChild("question").prepend(warning);
  }

  /** Focus goes to the new question, so that it is read out and one Tab reaches its first blank. */
  focusQuestion() {
    this.findChild("question").focus({ preventScroll: true });
    scrollToElement(this.findChild("practice-head"));
  }

  #initializeVariant(pool, code, state) {
    Object.assign(this, { pool, code, sheet: new AnswerSheet(this.findChild("question")) });
    this.#recorder = new AttemptRecorder(pool, code, state, this);
    this.root.dataset.variant = code;
    markSeen(pool, code);
    this.hints.clearHints();
    this.guide.resetSteps(state?.guide);
    if (state) {
      this.sheet.restoreState(state.blanks);
      for (let count = 0; count < state.hintCount; count++) this.hints.showNext(this.sheet.listOpenParts());
      this.solution.open = state.showsSolution;
      if (state.guide.isOpen) this.#loadSteps();
    } else if (this.solution.open) {
      this.#handleSolutionToggle(); // It was opened before this script ran.
    }
    this.#renderState();
  }

  #renderState() {
    const isComplete = Boolean(this.sheet?.isComplete);
    const isConcealed = !this.sheet || (this.concealsTitle && !this.sheet.isAnswered && !this.solution.open);
    const title = isConcealed ? "" : this.pool.title;
    this.findChild("title").textContent = title;
    this.root.setAttribute("aria-label", [this.findChild("label").textContent, title].filter(Boolean).join(": "));
    this.root.classList.toggle("qg-concealed", isConcealed);
    this.findChild("controls").hidden = !this.sheet || this.isExam;
    this.buttons.check.classList.toggle("qg-primary", !isComplete && !this.guide.isOpen);
    this.buttons.another.classList.toggle("qg-primary", isComplete);
    this.buttons.steps.hidden = !this.root.querySelector("[data-has-steps]");
    this.buttons.steps.setAttribute("aria-expanded", this.guide.isOpen);
    this.findChild("score").replaceChildren(
      ...(isConcealed || !this.recordsProgress ? [] : this.#recorder.renderScore()),
    );
  }

  #checkAnswers() {
    const focusedBlank = this.sheet.blanks.find(({ hasFocus }) => hasFocus);
    const blanks = this.sheet.selectBlanksToCheck();
    if (!blanks.length) return;
    this.#gradeBlanks(blanks);
    if (this.sheet.isComplete) return;
    scrollToElement((blanks.find(({ isCorrect }) => !isCorrect) ?? blanks.at(-1)).feedback);
    if (focusedBlank?.isCorrect) this.sheet.blanks.find(({ isCorrect }) => !isCorrect).input.focus();
  }

  /** `stepMessage` is repeated in the note if the steps end, since their own status line is then hidden. */
  #gradeBlanks(blanks, stepMessage = "") {
    const misses = this.sheet.gradeBlanks(blanks);
    const { isComplete } = this.sheet;
    const outcome = misses || isComplete ? this.#recorder.recordResponses(misses, isComplete) : "";
    if (isComplete && this.guide.isOpen) {
      this.guide.closeSteps();
      this.solution.open = true;
      this.buttons.another.focus();
    }
    this.status.showNote(isComplete && `${stepMessage} ${outcome}`.trim());
    this.saveDraft();
  }

  /** Copy the response to a step into the blank of the part `name`. `message` is empty unless the key was shown. */
  #acceptStep(name, response, message) {
    if (message) this.#recorder.recordHelp("solution");
    this.sheet.findBlank(name).input.response = response;
    this.#gradeBlanks([this.sheet.findBlank(name)], message);
  }

  #showHint() {
    if (this.sheet.isComplete)
      return this.status.showNote(translateText("Every answer is right, so you need no hint."));
    this.solution.open = false;
    this.guide.closeSteps();
    const hint = this.hints.showNext(this.sheet.listOpenParts());
    this.status.showNote(hint ? "" : translateText("Any more would give the answer away. The solution has the rest."));
    if (hint) this.#recorder.recordHelp("hint");
    this.saveDraft();
    scrollToElement(hint);
  }

  async #toggleSteps() {
    if (this.guide.isOpen) {
      this.guide.closeSteps();
      this.saveDraft();
    } else if (this.sheet.isComplete) {
      this.status.showNote(translateText("Every answer is right. Try another step by step."));
    } else if (await this.#loadSteps()) {
      this.guide.focusStep();
    }
  }

  /** Open the steps, and return whether they could be loaded. */
  async #loadSteps() {
    const variant = await this.status.loadVariant(this.pool, this.code, () => this.#toggleSteps());
    if (!variant) return false;
    this.solution.open = false;
    this.hints.clearHints();
    this.guide.openSteps(variant.steps);
    this.#recorder.recordHelp("steps");
    this.saveDraft();
    return true;
  }

  #handleSolutionToggle() {
    this.buttons.solution.setAttribute("aria-expanded", this.solution.open);
    if (this.solution.open && this.sheet) {
      // The reader of a written part is told to compare it with the solution, so that is not help.
      if (!this.sheet.awaitsSelfAssessment) this.#recorder.recordHelp("solution");
      this.hints.clearHints();
      this.guide.closeSteps();
      if (!this.#recorder.wasComplete) this.status.showNote("");
      if (document.activeElement === this.buttons.solution) scrollToElement(this.findChild("steps").firstElementChild);
    }
    this.saveDraft();
  }

  async #copyLink() {
    const link = this.getHomeUrl(this.pool);
    link.search = new URLSearchParams({ problem: `${this.pool.family}.${this.code}` });
    try {
      await navigator.clipboard.writeText(link);
      this.status.showNote(translateText("Copied: {link}", { link }));
    } catch {
      this.status.showNote(translateText("Copy this link: {link}", { link }));
    }
  }
}
