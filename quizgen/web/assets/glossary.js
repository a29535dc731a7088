// Filters the glossary by symbol, LaTeX name or meaning.
import { translateText } from "./messages.js";
import { initializeElements } from "./page.js";

/** NFKC converts a mathematical italic letter to a plain one. */
const normalizeText = (text) => text.normalize("NFKC").toLowerCase();

/** A word of one letter matches a symbol only, since nearly every meaning contains it. */
function matchesWord(card, word) {
  const glyph = normalizeText(card.querySelector(".qg-glyph math").textContent);
  if ([...word].length === 1 && !/\p{Script=Han}/u.test(word)) return glyph.startsWith(word);
  const meanings = [...card.querySelectorAll(".qg-meaning")].map(({ textContent }) => textContent);
  return normalizeText([glyph, card.dataset.symbol.replace("operatorname", ""), ...meanings].join(" ")).includes(word);
}

initializeElements(".qg-glossary-finder", (finder) => {
  const sections = [...finder.parentElement.querySelectorAll(".qg-glossary")];
  const label = finder.querySelector("label");
  label.addEventListener("input", ({ target }) => {
    const words = normalizeText(target.value).match(/\S+/g) ?? [];
    let count = 0;
    for (const section of sections) {
      const cards = [...section.querySelectorAll(".qg-symbol")];
      for (const card of cards) card.hidden = !words.every((word) => matchesWord(card, word));
      section.hidden = cards.every(({ hidden }) => hidden);
      count += cards.filter(({ hidden }) => !hidden).length;
    }
    finder.querySelector("nav").hidden = words.length > 0;
    finder.querySelector("[role=status]").textContent = words.length
      ? translateText("{count} symbol found", "{count} symbols found", { count })
      : "";
  });
  label.hidden = false;
});
