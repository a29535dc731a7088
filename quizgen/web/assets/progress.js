// Stores a reader's progress in this browser, and notifies the elements that show it.

import { markMessage, translateText } from "./messages.js";
import { SITE_ROOT } from "./pools.js";
import { compareByDate, createEmptyProgress, mergeProgress, parseProgress } from "./progress-format.js";

// Courses on one host share their storage, so each has its own key.
const STORAGE_KEY = `quizgen-progress:${SITE_ROOT.pathname}`;
// Work on one variant within this interval is one attempt, so that a reload or a second tab cannot erase its help.
const ATTEMPT_INTERVAL_MS = 12 * 60 * 60 * 1000;

const STORAGE_WARNINGS = {
  blocked: markMessage("This browser is not letting the site keep anything, so progress lasts only for this visit."),
  newer: markMessage(
    "Your saved progress is from a newer version of this site. It is untouched, and nothing new is being saved.",
  ),
  damaged: markMessage(
    "Your saved progress cannot be read. It is untouched, and nothing new is being saved until you reset it.",
  ),
};

let progress = createEmptyProgress();
let parsedText = null;
let storageError = "";

/** Return the progress. It is read on every call, since another tab may have written it. */
export function loadProgress() {
  if (storageError === "blocked") return progress;
  try {
    const text = localStorage.getItem(STORAGE_KEY);
    if (text === parsedText) return progress;
    const result = text === null ? { progress: createEmptyProgress() } : parseProgress(text);
    [progress, storageError, parsedText] = [result.progress ?? progress, result.error ?? "", text];
  } catch {
    storageError = "blocked";
  }
  return progress;
}

/** Apply `edit` to the progress, and return its result. An unreadable entry is never overwritten. */
function updateProgress(edit) {
  const result = edit(loadProgress());
  try {
    if (!storageError) localStorage.setItem(STORAGE_KEY, JSON.stringify(progress));
  } catch {
    storageError = "blocked";
  }
  notifyObservers();
  return result;
}

/** Call `render` now, and whenever the progress changes while `element` is in the document. */
export function observeProgress(element, render) {
  element.dataset.observesProgress = "";
  element.addEventListener("progress-change", render);
  render();
}

function notifyObservers() {
  for (const element of document.querySelectorAll("[data-observes-progress]")) {
    element.dispatchEvent(new Event("progress-change"));
  }
}

addEventListener("storage", ({ key }) => (key === STORAGE_KEY || key === null) && notifyObservers());
// A page in the back-forward cache receives no storage events, and a hidden tab may have passed a due date.
addEventListener("pageshow", notifyObservers);
document.addEventListener("visibilitychange", notifyObservers);

/** Return the attempts at `family`, oldest first. */
export function listAttempts(family) {
  return loadProgress()
    .attempts.filter((attempt) => attempt.family === family)
    .sort(compareByDate);
}

/** Return the stored attempt that work on a variant continues: the one with `started`, or else a recent one. */
export function findAttempt({ family, code, started }) {
  const attempts = listAttempts(family).filter((attempt) => attempt.code === code && attempt.date);
  return (
    attempts.find((attempt) => attempt.started === started) ??
    attempts.findLast(({ date }) => Date.now() - new Date(date) < ATTEMPT_INTERVAL_MS)
  );
}

/**
 * Add `misses` and a kind of `help` to the attempt that `identity` continues, and return the attempt. `isCorrect`
 * solves it, unless its solution was shown. A solved attempt never changes.
 */
export function recordAttempt(identity, { misses = 0, help, isCorrect = false, lesson }) {
  return updateProgress((current) => {
    let attempt = findAttempt(identity);
    if (!attempt) current.attempts.push((attempt = { ...identity, date: null, misses: 0, help: [], solved: false }));
    current.lesson = lesson ?? current.lesson;
    if (attempt.solved) return attempt;
    attempt.date = new Date().toJSON();
    attempt.misses += misses;
    if (help) attempt.help = [...new Set(attempt.help).add(help)];
    attempt.solved = isCorrect && !attempt.help?.includes("solution");
    return attempt;
  });
}

export const setSkippedLessons = (paths) => updateProgress((current) => (current.skipped = paths));
export const importProgress = (source) => updateProgress((current) => mergeProgress(current, source));

/** Return the reason why progress is not being saved, or an empty string. */
export function getStorageWarning() {
  loadProgress();
  return storageError && translateText(STORAGE_WARNINGS[storageError]);
}

export function resetProgress() {
  [progress, parsedText, storageError] = [createEmptyProgress(), null, ""];
  try {
    localStorage.removeItem(STORAGE_KEY);
  } catch {
    storageError = "blocked";
  }
  notifyObservers();
}
