// Validates, migrates and merges a reader's stored progress. The manual's page on practice defines the format.

export const VERSION = 2;

export const createEmptyProgress = () => ({ version: VERSION, attempts: [], skipped: [], lesson: null });

const isObject = (value) => value?.constructor === Object;
const isText = (value) => typeof value === "string";
const isTextList = (value) => Array.isArray(value) && value.every(isText);
const isDateOrNull = (value) => value === null || (isText(value) && new Date(value).toJSON() === value);
const hasOutcome = (record) =>
  Number.isInteger(record?.misses) && record.misses >= 0 && typeof record.solved === "boolean";
const isValidAttempt = (attempt) =>
  hasOutcome(attempt) &&
  [attempt.family, attempt.code].every(isText) &&
  [attempt.started, attempt.date].every(isDateOrNull) &&
  (attempt.help === null || isTextList(attempt.help)) &&
  [undefined, 1, 2].includes(attempt.target);

/** Parse `text` of any version. Return {progress}, or {error} with "newer" or "damaged". */
export function parseProgress(text) {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    return { error: "damaged" };
  }
  if (data?.version > VERSION) return { error: "newer" };
  const progress = data?.version === 1 ? migrateVersion1(data) : data;
  const isValid =
    progress?.version === VERSION &&
    isTextList(progress.skipped) &&
    (progress.lesson === null || isText(progress.lesson)) &&
    Array.isArray(progress.attempts) &&
    progress.attempts.every(isValidAttempt);
  return isValid ? { progress } : { error: "damaged" };
}

/** Version 1 recorded neither dates nor help, so both are null. */
function migrateVersion1({ problems, skipped }) {
  if (!isObject(problems) || !Object.values(problems).every(hasOutcome)) return null;
  const attempts = Object.entries(problems).map(([name, { misses, solved }]) => {
    const index = name.lastIndexOf(".");
    const [family, code] = [name.slice(0, index), name.slice(index + 1)];
    return { family, code, started: null, date: null, misses, help: null, solved };
  });
  return { ...createEmptyProgress(), attempts, skipped };
}

/** Add the attempts of `source` to `target`. Where both have one attempt, the later state of it wins. */
export function mergeProgress(target, source) {
  if (!target.attempts.length) target.skipped = source.skipped;
  const getLatestDate = ({ attempts }) => [...attempts].sort(compareByDate).at(-1)?.date ?? "";
  if (getLatestDate(source) >= getLatestDate(target)) target.lesson = source.lesson ?? target.lesson;
  const attempts = [...source.attempts, ...target.attempts].sort(
    (first, second) => compareByDate(first, second) || first.solved - second.solved || first.misses - second.misses,
  );
  const entries = attempts.map((attempt) => [`${attempt.family}.${attempt.code} ${attempt.started}`, attempt]);
  target.attempts = [...new Map(entries).values()];
}

/** Order attempts from the oldest to the newest. An attempt without a date is the oldest. */
export const compareByDate = (first, second) => new Date(first.date) - new Date(second.date);
