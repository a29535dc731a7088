// The mock exam: problems from the ticked lessons, with no help and no verdict until the reader finishes.

import { Draft } from "./card-drafts.js";
import { Card } from "./card.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";
import { chooseNextCode, getPageUrl, listCodes, shuffleItems } from "./pools.js";
import { listAttempts, observeProgress } from "./progress.js";

// Every lesson gets a problem, so an exam on more lessons than this is longer.
const PROBLEM_COUNT = 8;

export class MockExam {
  #draft = new Draft("exam");
  #cards = [];
  /** Null, or {problems, marks}. A problem is {path, anchor, code}. `marks` is null until the exam is finished. */
  #state = null;

  constructor(root, lessons, listSelectedLessons) {
    Object.assign(this, { root, lessons, section: root.querySelector(".qg-exam") });
    const findButton = (name) => root.querySelector(`button[name=${name}]`);
    this.buttons = { start: findButton("start"), finish: findButton("finish"), leave: findButton("leave") };
    observeProgress(this.buttons.start, () => (this.buttons.start.disabled = !listSelectedLessons().length));
    this.buttons.start.addEventListener("click", () => this.#startExam(listSelectedLessons()));
    this.buttons.finish.addEventListener("click", () => this.#finishExam());
    this.buttons.leave.addEventListener("click", () => this.#leaveExam());
    const state = this.#draft.loadState();
    if (state?.problems.every((problem) => this.#findPool(problem))) this.#showExam(state);
  }

  #findPool({ path, anchor, code }) {
    const pools = this.lessons.find((lesson) => lesson.path === path)?.pools ?? [];
    return pools.find((pool) => pool.anchor === anchor && listCodes(pool).includes(code));
  }

  #startExam(lessons) {
    const problems = shuffleItems(selectPools(lessons)).map((pool, index) => {
      new Draft(`exam-${index}`).saveState(null);
      const attemptedCodes = listAttempts(pool.family).map(({ code }) => code);
      return { path: pool.lesson.path, anchor: pool.anchor, code: chooseNextCode(pool, attemptedCodes).code };
    });
    this.#showExam({ problems, marks: null });
    this.#focusHeading();
  }

  #showExam(state) {
    this.#state = state;
    const template = this.section.querySelector("template").content.firstElementChild;
    const roots = state.problems.map(() => document.importNode(template, true));
    this.section.querySelector(".qg-exam-problems").replaceChildren(...roots);
    this.#cards = state.problems.map((problem, index) => {
      const counts = { number: index + 1, total: roots.length };
      roots[index].querySelector(".qg-label").textContent = translateText("Problem {number} of {total}", counts);
      const draft = new Draft(`exam-${index}`);
      const card = new Card(roots[index], { draft, isExam: !state.marks, concealsTitle: !state.marks });
      card.buttons.another.hidden = true;
      card.openVariant(this.#findPool(problem), problem.code, draft.loadState() ?? undefined);
      return card;
    });
    this.#renderState();
  }

  #finishExam() {
    const unloadedCard = this.#cards.find(({ pool }) => !pool);
    if (unloadedCard) return unloadedCard.root.scrollIntoView();
    const count = this.#cards.filter(({ sheet }) => sheet.hasEmptyBlank).length;
    const question = translateText(
      "{count} problem is not fully answered. Finish anyway?",
      "{count} problems are not fully answered. Finish anyway?",
      { count },
    );
    if (count && !confirm(question)) return;
    this.#state.marks = this.#cards.map((card) => card.finishExam());
    this.#renderState();
    this.#focusHeading();
  }

  #leaveExam() {
    if (!this.#state.marks && !confirm(translateText("Leave this exam? Its answers will be lost."))) return;
    this.#cards.forEach((card) => card.clearVariant());
    this.#state = null;
    this.#renderState();
    this.buttons.start.focus();
  }

  #renderState() {
    const marks = this.#state?.marks;
    this.#draft.saveState(this.#state);
    this.section.hidden = !this.#state;
    this.root.querySelector(".qg-review-main").hidden = Boolean(this.#state);
    this.buttons.finish.hidden = Boolean(marks);
    const rows = marks ? this.lessons.flatMap((lesson) => this.#renderResultRow(lesson)) : [];
    this.section.querySelector(".qg-rows").replaceChildren(...rows);
    this.section.querySelector(".qg-exam-summary").textContent = marks
      ? translateText(
          "You got {right} of {total} answers right. Each problem below now has its solution.",
          sumMarks(marks),
        )
      : translateText("There are no hints, and nothing is marked until you finish.");
  }

  #renderResultRow(lesson) {
    const marks = sumMarks(this.#state.marks.filter((_, index) => this.#state.problems[index].path === lesson.path));
    if (!marks.total) return [];
    const link = Object.assign(createElement("a", "", lesson.title), { href: getPageUrl(lesson) });
    const className = marks.right === marks.total ? "qg-score qg-mastered" : "qg-score";
    return [
      createElement("li", "", link, createElement("span", className, translateText("{right} of {total} right", marks))),
    ];
  }

  #focusHeading() {
    this.section.querySelector("h2").focus({ preventScroll: true });
    this.section.scrollIntoView();
  }
}

/** Return pools of distinct families, taken from each of `lessons` in turn. */
function selectPools(lessons) {
  const rankedPools = shuffleItems(lessons).flatMap(({ pools }) => [...shuffleItems(pools).entries()]);
  const pools = rankedPools.sort(([first], [second]) => first - second).map(([, pool]) => pool);
  const isFirstOfFamily = (pool) => pool === pools.find(({ family }) => family === pool.family);
  return pools
    .filter((pool, index) => index < lessons.length || isFirstOfFamily(pool))
    .slice(0, Math.max(PROBLEM_COUNT, lessons.length));
}

function sumMarks(marks) {
  const sumField = (name) => marks.reduce((sum, mark) => sum + mark[name], 0);
  return { right: sumField("right"), total: sumField("total") };
}
