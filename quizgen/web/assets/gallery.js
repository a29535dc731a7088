// The gallery of families. An entry fetches its example and its source when it is first opened.

import { Draft } from "./card-drafts.js";
import { Card } from "./card.js";
import { loadData } from "./data-loader.js";
import { translateText } from "./messages.js";
import { createElement, initializeElements } from "./page.js";
import { listCodes } from "./pools.js";

initializeElements(".qg-gallery", (root) => {
  const entries = [...root.querySelectorAll("details")];
  const cardTemplate = root.querySelector("template").content.firstElementChild;
  const draft = new Draft("gallery");
  const openIds = draft.loadState() ?? [];
  for (const entry of entries) {
    entry.addEventListener("toggle", () => loadEntry(entry, document.importNode(cardTemplate, true)), { once: true });
    entry.addEventListener("toggle", () => draft.saveState(entries.filter(({ open }) => open).map(({ id }) => id)));
    if (openIds.includes(entry.id) || location.hash === `#${encodeURI(entry.id)}`) entry.open = true;
  }

  const filterLabel = root.querySelector("label");
  filterLabel.addEventListener("input", ({ target }) => {
    const words = target.value.toLowerCase().split(/[\s'’]+/);
    for (const entry of entries) {
      const text = `${entry.querySelector("summary").textContent} ${entry.dataset.keywords}`.toLowerCase();
      entry.hidden = !words.every((word) => text.includes(word));
    }
    const count = entries.filter(({ hidden }) => !hidden).length;
    filterLabel.querySelector(".qg-score").textContent = translateText("{count} found", "{count} found", { count });
  });
  filterLabel.hidden = false;
});

function loadEntry(entry, root) {
  const pool = JSON.parse(entry.dataset.pool);
  const controls = entry.querySelector(".qg-source");
  controls.before(root);
  const card = new Card(root, { recordsProgress: false, draft: new Draft(`gallery-${entry.id}`) });
  const state = card.draft.loadState();
  if (listCodes(pool).includes(state?.code)) card.openVariant(pool, state.code, state);
  else card.openVariant(pool, listCodes(pool)[0]);
  loadSource(controls);
}

async function loadSource(controls) {
  const status = controls.querySelector("[role=status]");
  const { copy, retry } = controls.children;
  [status.textContent, retry.hidden] = [translateText("Loading…"), true];
  retry.onclick = () => loadSource(controls);
  const source = await loadData(`${controls.querySelector("a").href}.js`).catch(() => null);
  status.textContent = source ? "" : translateText("The source could not be loaded.");
  [retry.hidden, copy.hidden] = [Boolean(source), !source];
  if (!source) return;
  const code = createElement("code", "", source);
  controls.after(createElement("pre", "", code));
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source);
      status.textContent = translateText("Copied.");
    } catch {
      getSelection().selectAllChildren(code);
      status.textContent = translateText("The source is selected, ready to copy.");
    }
  });
}
