// The practice cards of a lesson, and links of the form ?problem=family.code that reopen one variant.

import { Draft, isSamePage } from "./card-drafts.js";
import { Card } from "./card.js";
import { translateText } from "./messages.js";
import { initializeElements } from "./page.js";
import { listCodes } from "./pools.js";
import { listAttempts } from "./progress.js";

const SELECTOR = ".qg-practice[data-pool]";
const cards = new WeakMap();

initializeElements(SELECTOR, (root) => {
  const getHomeUrl = () => Object.assign(new URL(location), { hash: root.id });
  const card = new Card(root, { getHomeUrl, draft: new Draft(root.id), lesson: root.dataset.lesson });
  cards.set(root, card);
  resumeCard(card, JSON.parse(root.dataset.pool));
  const roots = [...document.querySelectorAll(SELECTOR)];
  if (root === roots.at(-1)) openLinkedVariant(roots.map((cardRoot) => cards.get(cardRoot)));
});

/** Show the unfinished work of this tab, or else a variant whose answer the reader does not know. */
function resumeCard(card, pool) {
  const codes = listCodes(pool);
  const state = card.draft.loadState();
  const isResumed = codes.includes(state?.code) && (!state.wasComplete || isSamePage());
  card.adoptVariant(pool, isResumed && state.code === codes[0] ? state : undefined);
  const isKnown = ({ code, solved, help }) => code === codes[0] && (solved || help?.includes("solution"));
  if (isResumed && state.code !== codes[0]) card.openVariant(pool, state.code, state);
  else if (!isResumed && codes.length > 1 && listAttempts(pool.family).some(isKnown)) card.showAnother();
}

async function openLinkedVariant(cards) {
  const url = new URL(location);
  const [, family, code] = /^(.*?)(?:\.([^.]*))?$/s.exec(url.searchParams.get("problem") ?? "");
  if (!family) return;
  const familyCards = cards.filter(({ pool }) => pool.family === family);
  familyCards.sort((a, b) => (`#${b.root.id}` === url.hash) - (`#${a.root.id}` === url.hash));
  const owningCard = familyCards.find(({ pool }) => listCodes(pool).includes(code));
  const card = owningCard ?? familyCards[0] ?? cards[0];
  const state = card.draft.loadState();
  if (!owningCard) {
    card.showWarning(translateText("The problem in that link is no longer published here. This is a different one."));
  } else if (!(await card.openVariant(card.pool, code, state?.code === code ? state : undefined))) {
    card.showWarning(translateText("The problem in that link could not be loaded. This is a different one."));
  }
  if (!isSamePage()) card.root.scrollIntoView();
  // The address must not go on naming a problem that is no longer showing.
  url.searchParams.delete("problem");
  card.root.addEventListener("problem", () => history.replaceState(history.state, "", url), { once: true });
}
