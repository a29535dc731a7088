// Keeps unfinished work for the lifetime of the tab, so that it survives navigation and reloads.

import { initializeElements } from "./page.js";

// The fallback for blocked storage, which still covers instant navigation.
const memory = new Map();

const [navigation] = performance.getEntriesByType("navigation");
// From `file://`, Firefox names the entry "document" instead of its URL.
let previousPath = navigation?.type === "reload" ? (URL.parse(navigation.name) ?? location).pathname : null;
let currentPath = previousPath;
initializeElements(".md-content", () => ([previousPath, currentPath] = [currentPath, location.pathname]));

/** Return whether the page was reloaded or rendered again, as opposed to reached from another page. */
export const isSamePage = () => previousPath === location.pathname;

/** The stored state of the element `name` of the current page. */
export class Draft {
  #key;

  constructor(name) {
    this.#key = `quizgen-draft:${location.pathname}#${name}`;
  }

  loadState() {
    try {
      return JSON.parse(memory.get(this.#key) ?? sessionStorage.getItem(this.#key));
    } catch {
      return null;
    }
  }

  saveState(state) {
    try {
      sessionStorage.setItem(this.#key, JSON.stringify(state));
      memory.delete(this.#key);
    } catch {
      memory.set(this.#key, JSON.stringify(state));
    }
  }
}
