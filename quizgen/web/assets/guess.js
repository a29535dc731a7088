// Hides an experiment, and the rest of its section, until the reader submits or skips a guess.
import { gradeResponse } from "./answers.js";
import { Draft } from "./card-drafts.js";
import { initializeElements } from "./page.js";

/** Return the elements between `card` and the next heading, which usually state the result. */
function listRestOfSection(card) {
  const elements = [];
  for (let next = card.nextElementSibling; next && !next.matches("h1, h2, h3"); next = next.nextElementSibling) {
    elements.push(next);
  }
  return elements;
}

/** Show `guess`, which is {text, value}, beside the exact value. Bars compare the two unless one is negative. */
function renderComparison(comparison, guess, { exact, isProbability }) {
  const [guessRow, answerRow] = comparison.children;
  guessRow.querySelector("b").textContent = guess.text;
  const scale = isProbability ? 1 : Math.max(guess.value, exact);
  if (guess.value >= 0 && exact >= 0 && scale > 0) {
    comparison.classList.add("qg-has-bars");
    guessRow.style.setProperty("--qg-share", guess.value / scale);
    answerRow.style.setProperty("--qg-share", exact / scale);
  }
  comparison.hidden = false;
}

initializeElements(".qg-guess", (form) => {
  const card = form.parentElement;
  const data = JSON.parse(form.dataset.guess);
  const { guess: field, skip } = form.elements;
  const [question, , message, comparison] = form.children;
  const id = `${card.getAttribute("aria-labelledby")}-guess`;
  const draft = new Draft(id);
  const restOfSection = listRestOfSection(card);

  function revealResult(guess) {
    form.classList.remove("qg-pending");
    for (const element of restOfSection) element.classList.remove("qg-withheld");
    if (guess) renderComparison(comparison, guess, data);
    else form.hidden = true;
  }

  /** A link to a withheld element reveals the result. */
  function revealLinkTarget() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!restOfSection.some((element) => element.matches(".qg-withheld") && element.contains(target))) return;
    revealResult(null);
    target.scrollIntoView();
  }

  [question.id, message.id] = [`${id}-question`, `${id}-message`];
  [comparison.children[0].id, comparison.children[1].id] = [`${id}-guessed`, `${id}-answer`];
  field.setAttribute("aria-labelledby", question.id);
  field.setAttribute("aria-describedby", message.id);
  comparison.setAttribute("aria-labelledby", `${id}-guessed ${id}-answer`);
  for (const control of form.elements) control.disabled = false;
  for (const element of restOfSection) element.classList.add("qg-withheld");

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const verdict = gradeResponse({ kind: "number", probability: data.isProbability, rules: [] }, field.value);
    const isUnreadable = verdict.name !== "wrong"; // No rule can match, so every valid number is "wrong".
    field.ariaInvalid = String(isUnreadable);
    if (isUnreadable) {
      message.textContent = verdict.message;
      field.focus();
      return;
    }
    const [numerator, denominator] = verdict.value;
    const guess = { text: field.value.trim(), value: Number((numerator * 10n ** 12n) / denominator) / 1e12 };
    draft.saveState({ guess, exact: data.exact });
    revealResult(guess);
    comparison.focus();
  });
  skip.addEventListener("click", () => {
    draft.saveState({ guess: null, exact: data.exact });
    revealResult(null);
    card.querySelector(":is(input, button):not(.qg-guess *)").focus();
  });
  addEventListener("hashchange", revealLinkTarget);

  const state = draft.loadState();
  if (state?.exact === data.exact) revealResult(state.guess);
  else revealLinkTarget();
});
