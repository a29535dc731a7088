// Records the work on one variant in the reader's progress, and reports how it counts toward mastery.

import { DEFAULT_TARGET, computeMastery, isUnaided } from "./mastery.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";
import { listCodes } from "./pools.js";
import { findAttempt, getStorageWarning, recordAttempt } from "./progress.js";

export class AttemptRecorder {
  /** `state` is from `serializeState`, if the work is resumed. Nothing is stored unless `recordsProgress` is true. */
  constructor(pool, code, state, { recordsProgress, lesson }) {
    const count = listCodes(pool).length;
    const [started, target] = [state?.started ?? new Date().toJSON(), count < DEFAULT_TARGET ? count : undefined];
    this.identity = { family: pool.family, code, started, target };
    Object.assign(this, { recordsProgress, lesson, wasComplete: state?.wasComplete ?? false });
  }

  serializeState() {
    return { ...this.identity, wasComplete: this.wasComplete };
  }

  recordHelp(help) {
    this.#recordChange({ help });
  }

  /** Record graded responses. If `isCorrect` says that all are now right, return the text that reports the outcome. */
  recordResponses(misses, isCorrect) {
    const wasSolved = findAttempt(this.identity)?.solved;
    const attempt = this.#recordChange({ misses, isCorrect });
    this.wasComplete ||= isCorrect;
    return attempt && isCorrect ? `${describeOutcome(attempt, wasSolved)} ${getStorageWarning()}`.trim() : "";
  }

  /** Return the streak as one dot for each attempt that mastery needs, and as text. */
  renderScore() {
    const { streak, isMastered } = computeMastery(this.identity.family);
    const target = this.identity.target ?? DEFAULT_TARGET;
    const dots = Array.from({ length: target }, (_, index) => createElement("i", index < streak ? "qg-filled" : ""));
    if (isMastered) return [...dots, createElement("span", "qg-mastered", translateText("Mastered"))];
    return [...dots, translateText("{streak} of {target} in a row", { streak, target })];
  }

  /** Nothing is recorded once every response has been right, so that reading the solution afterward is not help. */
  #recordChange(change) {
    if (!this.recordsProgress || this.wasComplete) return null;
    const attempt = recordAttempt(this.identity, { ...change, lesson: this.lesson });
    this.identity.started = attempt.started;
    return attempt;
  }
}

function describeOutcome(attempt, wasSolvedBefore) {
  if (wasSolvedBefore) return translateText("You have already solved this one, so it is not counted again.");
  if (!attempt.solved) return translateText("You saw the solution first, so this one is not counted. Try another.");
  if (attempt.help?.length) return translateText("Solved with help. Now try another on your own.");
  if (!isUnaided(attempt)) return translateText("Solved. Now try to get another right at the first attempt.");
  const { streak, target } = computeMastery(attempt.family);
  if (streak >= target) return translateText("Mastered: you get these right without help.");
  return translateText(
    "Solved without help. Get {count} more in a row to master it.",
    "Solved without help. Get {count} more in a row to master it.",
    { count: target - streak },
  );
}
