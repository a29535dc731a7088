// The progress section of the review page: each lesson's state, and saving, loading and resetting it.

import { isUnaided, summarizeLesson } from "./mastery.js";
import { translateText } from "./messages.js";
import { createElement } from "./page.js";
import { parseProgress } from "./progress-format.js";
import { getStorageWarning, importProgress, loadProgress, observeProgress, resetProgress } from "./progress.js";

const MAX_FILE_BYTES = 5_000_000;

export function initializeProgressSection(section, lessons) {
  const showMessage = (text) => (section.querySelector(".qg-file-status").textContent = text);
  observeProgress(section, () => {
    section.querySelectorAll("li").forEach((row, index) => renderRow(row, lessons[index]));
    const note = section.querySelector(".qg-kept");
    const text = getStorageWarning() || translateText("Progress is kept in this browser only, and is sent nowhere.");
    if (note.textContent !== text) note.textContent = text;
  });

  const fileInput = section.querySelector("input[type=file]");
  section.querySelector("[name=save]").addEventListener("click", downloadProgress);
  section.querySelector("[name=load]").addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", async () => {
    if (fileInput.files.length) showMessage(await importFile(fileInput.files[0]));
    fileInput.value = "";
  });
  section.querySelector("[name=reset]").addEventListener("click", () => {
    if (!confirm(translateText("Forget all your progress in this course? This cannot be undone."))) return;
    resetProgress();
    showMessage("");
  });
}

function renderRow(row, { pools }) {
  const { attempts, isMastered, label } = summarizeLesson(pools.map(({ family }) => family));
  const count = attempts.filter(({ solved }) => solved).length;
  const unaidedCount = attempts.filter(isUnaided).length;
  row.querySelector(".qg-score").textContent = label;
  row.querySelector(".qg-score").classList.toggle("qg-mastered", isMastered);
  row.querySelector("small").textContent = count
    ? translateText("{count} solved, {unaided} of them at the first attempt without help", {
        count,
        unaided: unaidedCount,
      })
    : "";
}

function downloadProgress() {
  const href = URL.createObjectURL(new Blob([JSON.stringify(loadProgress())], { type: "application/json" }));
  Object.assign(createElement("a", ""), {
    href,
    download: `quizgen-progress-${new Date().toJSON().slice(0, 10)}.json`,
  }).click();
}

/** Merge the progress in `file` into the stored progress, and return a message for the reader. */
async function importFile(file) {
  const { progress, error } = parseProgress(file.size > MAX_FILE_BYTES ? "" : await file.text().catch(() => ""));
  if (error === "newer") return translateText("That file is from a newer version of this site. Nothing was changed.");
  if (error) return translateText("That file is damaged, or is not a progress file. Nothing was changed.");
  importProgress(progress);
  return translateText("The progress in that file was added to the progress in this browser.");
}
