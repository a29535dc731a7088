// The status line of a practice card: notes, and the state of a request for a variant.

import { translateText } from "./messages.js";
import { createElement } from "./page.js";
import { fetchVariant } from "./pools.js";

export class CardStatus {
  #latestRequest = 0;

  constructor(root) {
    this.root = root;
    this.note = root.querySelector(".qg-note");
  }

  showNote(...content) {
    this.note.replaceChildren(...content.filter(Boolean));
    if (content[0] && this.root.contains(document.activeElement)) this.note.scrollIntoView({ block: "nearest" });
  }

  /** Return a variant, or null if the request failed or was superseded. A failure shows a button that calls `retry`. */
  async loadVariant(pool, code, retry) {
    const request = ++this.#latestRequest;
    this.#setLoading(true);
    const variant = await fetchVariant(pool, code).catch(() => null);
    if (request !== this.#latestRequest) return null;
    this.#setLoading(false);
    if (variant) return variant;
    const button = createElement("button", "qg-button", translateText("Try again"));
    button.addEventListener("click", retry);
    this.showNote(translateText("That problem could not be loaded. Check your connection."), " ", button);
    return null;
  }

  cancelRequest() {
    this.#latestRequest += 1;
    this.#setLoading(false);
  }

  /** Inputs are inert while they may be replaced, so that nothing typed into them is lost. */
  #setLoading(isLoading) {
    this.root.toggleAttribute("data-loading", isLoading);
    for (const element of this.root.querySelectorAll(".qg-question, .qg-guide")) element.inert = isLoading;
    this.note.textContent = isLoading ? translateText("Loading…") : "";
  }
}
