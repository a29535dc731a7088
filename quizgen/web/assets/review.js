// The review page: the problems that are due among the ticked lessons, a mock exam, and the reader's progress.

import { Draft } from "./card-drafts.js";
import { Card } from "./card.js";
import { computeMastery } from "./mastery.js";
import { translateText, translateToParts } from "./messages.js";
import { createElement, initializeElements } from "./page.js";
import { getPageUrl, listCodes, shuffleItems } from "./pools.js";
import { loadProgress, observeProgress, setSkippedLessons } from "./progress.js";
import { MockExam } from "./review-exam.js";
import { initializeProgressSection } from "./review-progress.js";

initializeElements(".qg-review", (root) => {
  const lessons = JSON.parse(root.dataset.lessons);
  for (const lesson of lessons) for (const pool of lesson.pools) pool.lesson = lesson;
  const listSelectedLessons = () => lessons.filter(({ path }) => !loadProgress().skipped.includes(path));
  const listSelectedPools = () => listSelectedLessons().flatMap(({ pools }) => pools);
  root.hidden = false;
  initializeSelection(root.querySelector(".qg-mix"), lessons, listSelectedLessons);
  initializeSession(root.querySelector(".qg-session"), listSelectedPools);
  new MockExam(root, lessons, listSelectedLessons);
  initializeProgressSection(root.querySelector(".qg-progress"), lessons);
});

function initializeSelection(details, lessons, listSelectedLessons) {
  const checkboxes = [...details.querySelectorAll("input")];
  observeProgress(details, () => {
    const selectedLessons = listSelectedLessons();
    checkboxes.forEach((checkbox, index) => (checkbox.checked = selectedLessons.includes(lessons[index])));
    const counts = { count: selectedLessons.length, total: lessons.length };
    details.querySelector("summary").textContent = translateText("Lessons in the mix: {count} of {total}", counts);
  });
  // Only the given paths change, so that the selection of another tab or another review page is kept.
  const setSelected = (paths, isSelected) =>
    setSkippedLessons([
      ...loadProgress().skipped.filter((path) => !paths.includes(path)),
      ...(isSelected ? [] : paths),
    ]);
  const allPaths = lessons.map(({ path }) => path);
  details.addEventListener("change", ({ target }) =>
    setSelected([allPaths[checkboxes.indexOf(target)]], target.checked),
  );
  details.querySelector("[name=all]").addEventListener("click", () => setSelected(allPaths, true));
  details.querySelector("[name=none]").addEventListener("click", () => setSelected(allPaths, false));
}

function initializeSession(session, listSelectedPools) {
  const chooseNextPool = createPoolChooser(listSelectedPools);
  let requestedPool;
  const card = new Card(session.querySelector(".qg-practice"), {
    choosePool: () => (requestedPool = chooseNextPool(card.pool)),
    getHomeUrl: (pool) => Object.assign(getPageUrl(pool.lesson), { hash: pool.anchor }),
    draft: new Draft("review"),
    concealsTitle: true,
  });
  const link = document.createElement("a");
  card
    .findChild("practice-head")
    .append(createElement("span", "qg-from", ...translateToParts("From {lesson}", { lesson: link })));
  card.root.addEventListener("problem", () => {
    Object.assign(link, { href: getPageUrl(card.pool.lesson), textContent: card.pool.lesson.title });
  });

  const state = card.draft.loadState();
  requestedPool = listSelectedPools().find(
    (pool) => pool.family === state?.family && listCodes(pool).includes(state.code),
  );
  if (requestedPool) card.openVariant(requestedPool, state.code, state);
  observeProgress(session, () => {
    const pools = listSelectedPools();
    const [status, text] = [session.querySelector(".qg-due"), describeDueFamilies(pools)];
    if (status.textContent !== text) status.textContent = text;
    card.root.hidden = !pools.length;
    if (pools.includes(requestedPool)) return;
    card.clearVariant();
    requestedPool = null;
    if (pools.length) card.showAnother();
  });
}

function describeDueFamilies(pools) {
  if (!pools.length) return translateText("Tick at least one lesson to get a problem.");
  const states = [...new Set(pools.map(({ family }) => family))].map(computeMastery);
  const count = states.filter(({ isDue }) => isDue).length;
  if (count) return translateText("{count} kind of problem is due.", "{count} kinds of problem are due.", { count });
  const dueTime = Math.min(...states.map((state) => state.dueTime));
  if (dueTime === Infinity)
    return translateText("Nothing is due yet. What you practise comes back here when it is due.");
  const date = new Date(dueTime).toLocaleDateString(document.documentElement.lang, { day: "numeric", month: "long" });
  return translateText("Nothing is due until {date}. Until then, these problems are extra practice.", { date });
}

/** Return a function that selects the next pool: missed families, then other due ones, then the least practised. */
function createPoolChooser(listSelectedPools) {
  const shownAttemptCounts = new Map();
  return (currentPool) => {
    const pools = shuffleItems(listSelectedPools());
    const candidates = pools.map((pool) => {
      const { attempts, isDue, wasMissed, dueTime } = computeMastery(pool.family);
      // A family that the reader passed over comes back only after all the others.
      const wasPassedOver = shownAttemptCounts.get(pool.family) === attempts.length;
      const rank = [
        pool.family === currentPool?.family,
        wasPassedOver,
        !isDue,
        !wasMissed,
        isDue ? dueTime : attempts.length,
      ];
      return { pool, attempts, wasPassedOver, rank };
    });
    candidates.sort((first, second) => first.rank.map((value, index) => value - second.rank[index]).find(Boolean) ?? 0);
    const [{ pool, attempts, wasPassedOver }] = candidates;
    if (wasPassedOver) shownAttemptCounts.clear();
    shownAttemptCounts.set(pool.family, attempts.length);
    return pool;
  };
}
