// Derives the mastery of a family, and the date of its next review, from the reader's attempts.

import { translateText } from "./messages.js";
import { listAttempts } from "./progress.js";

export const DEFAULT_TARGET = 3;
const REVIEW_INTERVAL_DAYS = [1, 3, 7, 16, 35];

/** An attempt from version 1 has unknown help, and so is not unaided. */
export const isUnaided = ({ solved, misses, help }) => solved && !misses && help?.length === 0;
const isMissed = ({ misses, help }) => Boolean(misses || help?.length);

/**
 * Return the state of `family`. `streak` counts its latest unaided attempts. `dueTime` is in milliseconds, and is
 * Infinity before the first attempt. `wasMissed` is true if the latest attempt had a wrong answer or help.
 */
export function computeMastery(family) {
  const attempts = listAttempts(family);
  let [streak, level, dueTime] = [0, 0, Infinity];
  for (const attempt of attempts) {
    const time = new Date(attempt.date).getTime();
    if (!isUnaided(attempt)) {
      [streak, level, dueTime] = [0, 0, time];
      continue;
    }
    streak += 1;
    // Only a success on or after the due date lengthens the interval, so three in one session count as one review.
    if (!level || time >= dueTime) {
      dueTime = addDays(time, REVIEW_INTERVAL_DAYS[level++] ?? REVIEW_INTERVAL_DAYS.at(-1));
    }
  }
  const target = attempts.at(-1)?.target ?? DEFAULT_TARGET;
  return {
    attempts,
    streak,
    target,
    dueTime,
    isMastered: streak >= target,
    isDue: dueTime <= Date.now(),
    wasMissed: attempts.length > 0 && isMissed(attempts.at(-1)),
  };
}

/** Return the local midnight that is `dayCount` days after `time`. */
function addDays(time, dayCount) {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + dayCount).getTime();
}

/** Return the state of a lesson with `families`. `share` is the progress toward all targets, from 0 to 1. */
export function summarizeLesson(families) {
  const states = [...new Set(families)].map(computeMastery);
  const count = states.filter(({ isMastered }) => isMastered).length;
  const attempts = states.flatMap((state) => state.attempts);
  return {
    attempts,
    isMastered: count === states.length,
    share: states.reduce((sum, { streak, target }) => sum + Math.min(streak / target, 1), 0) / states.length,
    label: attempts.length
      ? translateText("{count} of {total} mastered", { count, total: states.length })
      : translateText("Not started"),
  };
}
