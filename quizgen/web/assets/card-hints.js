// The hints of a practice card: the solution, one paragraph at a time, up to the key of an unanswered blank.

import { translateText } from "./messages.js";
import { createElement } from "./page.js";

export class HintList {
  /** The number of hints that were shown, counting an opening and its full paragraph separately. */
  shownCount = 0;
  #nextIndex = 0;

  constructor(card) {
    this.card = card;
    this.container = card.findChild("hints");
  }

  /** Show the next hint and return it, or return null if it would give away the key of one of `openParts`. */
  showNext(openParts) {
    const stops = [...this.card.findChild("question").querySelectorAll("template[data-step]")];
    const stop = stops.find(({ dataset }) => openParts.includes(dataset.part));
    if (!stop) return null;
    const lastIndex = Number(stop.dataset.step);
    const index = Math.min(this.#nextIndex, lastIndex);
    const source = index < lastIndex ? this.card.findChild("steps").children[index] : stop.content;
    const hint = createElement("div", "qg-hint", ...source.cloneNode(true).childNodes);
    hint.querySelectorAll("[data-shows-key]").forEach((figure) => figure.remove());
    if (!hint.firstChild) return null;
    hint.prepend(createElement("span", "qg-label", translateText("Hint {number}", { number: index + 1 })));
    if (hint.textContent === this.container.children[index]?.textContent) return null;
    // The full paragraph replaces its opening, if that was shown earlier.
    this.container.children[index]?.remove();
    this.container.append(hint);
    this.#nextIndex = Math.min(index + 1, lastIndex);
    this.shownCount += 1;
    return hint;
  }

  clearHints() {
    this.shownCount = this.#nextIndex = 0;
    this.container.replaceChildren();
  }
}
