// Loads the files that `PageContext.add_data` writes, from a server or from `file://`.
import { translateText } from "./messages.js";
import { createElement } from "./page.js";

const TIMEOUT_MS = 10_000;
const requestsByUrl = new Map();

async function fetchData(url, cache) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(url, { cache, signal: controller.signal });
    if (!response.ok) throw new Error(`${url}: status ${response.status}`);
    const script = await response.text();
    return JSON.parse(script.slice(script.indexOf("=") + 1));
  } finally {
    clearTimeout(timer);
  }
}

/** Browsers refuse `fetch` from `file://`, but run a script, which assigns the data to its own element. */
function runDataScript(url) {
  const script = Object.assign(document.createElement("script"), { src: url });
  return new Promise((resolve, reject) => {
    script.onload = script.onerror = () => ("data" in script ? resolve(script.data) : reject(new Error(`${url}: no data`)));
    document.body.append(script);
  }).finally(() => script.remove());
}

/** Return a promise of the data at `url`. It rejects after `TIMEOUT_MS`. Only a failed request is made again. */
export function loadData(url) {
  const { href, protocol } = new URL(url, location.href);
  if (!requestsByUrl.get(href)) {
    // The HTTP cache may hold the invalid response that caused the last failure.
    const cache = requestsByUrl.has(href) ? "reload" : "default";
    const request = protocol === "file:" ? runDataScript(href) : fetchData(href, cache);
    requestsByUrl.set(href, request);
    request.catch(() => requestsByUrl.set(href, null));
  }
  return requestsByUrl.get(href);
}

/** A status line that shows a pending load, and a failed one with a retry button. The caller inserts `element`. */
export class LoadingStatus {
  element = createElement("p", "qg-loading");
  #latestRequest;

  constructor() {
    this.element.ariaLive = "polite";
    this.element.tabIndex = -1;
  }

  /** Call `onLoad` with the result of the async function `load`, unless a later call of `run` supersedes this one. */
  async run(load, onLoad) {
    // The retry button is about to be removed.
    if (this.element.contains(document.activeElement)) this.element.focus();
    this.element.replaceChildren(translateText("Loading…"));
    const request = (this.#latestRequest = Promise.allSettled([load()]));
    const [{ status, value }] = await request;
    if (request !== this.#latestRequest) return;
    if (status === "fulfilled") {
      this.element.replaceChildren();
      onLoad(value);
      return;
    }
    const button = Object.assign(createElement("button", "qg-button", translateText("Try again")), { type: "button" });
    button.addEventListener("click", () => this.run(load, onLoad));
    this.element.replaceChildren(translateText("This did not load. Check your connection."), " ", button);
  }
}
