// Fetches and selects variants. A pool is {family, title, files}, where each file is [name, codes of its variants].

import { loadData } from "./data-loader.js";

/** The root of the site, wherever it is hosted. */
export const SITE_ROOT = new URL("../../", import.meta.url);

const ASSETS_PLACEHOLDER = 'src="qg-assets/';

const fetched = new Map();
const seen = new Set();

export const listCodes = (pool) => pool.files.flatMap(([, codes]) => codes);
/** Return the absolute URL of a page whose `url` is relative to the site's root. */
export const getPageUrl = ({ url }) => new URL(url.split("/").map(encodeURIComponent).join("/"), SITE_ROOT);
export const pickRandom = (items) => items[Math.floor(Math.random() * items.length)];
export const markSeen = (pool, code) => seen.add(`${pool.family}.${code}`);

/** Return a variant as {question, solution, steps}. practice/variant_bundles.py defines the format. */
export async function fetchVariant(pool, code) {
  const [name] = pool.files.find(([, codes]) => codes.includes(code));
  if (!fetched.has(name)) {
    fetched.set(name, await loadData(new URL(`practice/${name}.js`, import.meta.url)));
  }
  const { variants, meanings } = fetched.get(name);
  const [question, solution, steps] = variants[code];
  const resolveImages = (html) => html.replaceAll(ASSETS_PLACEHOLDER, `src="${SITE_ROOT}assets/quizgen/`);
  return {
    question: resolveImages(question) + meanings,
    solution: resolveImages(solution),
    steps: steps.map((step) => ({ ...step, blocks: step.blocks.map(resolveImages) })),
  };
}

/**
 * Return the variant to show next: one not yet seen on this visit, if possible never attempted, and if possible already fetched.
 * `isRepeat` is true if all have been seen, and a new round starts.
 */
export function chooseNextCode(pool, attemptedCodes, current) {
  const all = listCodes(pool);
  const isNew = (code) => !seen.has(`${pool.family}.${code}`);
  const isRepeat = !all.some(isNew);
  if (isRepeat) all.forEach((code) => code === current || seen.delete(`${pool.family}.${code}`));
  const fetchedCodes = pool.files.flatMap(([name, codes]) => (fetched.has(name) ? codes : []));
  const preferences = [isNew, (code) => !attemptedCodes.includes(code), (code) => fetchedCodes.includes(code)];
  const best = preferences.reduce(
    (codes, preference) => (codes.some(preference) ? codes.filter(preference) : codes),
    all,
  );
  return { code: pickRandom(best), isRepeat };
}

/** Return `items` in a random order. */
export function shuffleItems(items) {
  const entries = items.map((item) => [Math.random(), item]);
  return entries.sort(([first], [second]) => first - second).map(([, item]) => item);
}
