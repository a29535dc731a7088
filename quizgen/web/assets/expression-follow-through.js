// Finds the answers that are right given earlier wrong ones. It mirrors problems/follow_through.py.

import {
  ExpressionError,
  ZERO,
  catchExpressionError,
  compareRatios,
  evaluateExpression,
  getAbsolute,
  getDigitUnit,
  isWithinShare,
  parseRatio,
  roundToMultiple,
  subtract,
} from "./expression-evaluator.js";

const HALF = [1n, 2n];
const SIGNIFICANT_DIGITS = 3;
const getDistance = (left, right) => getAbsolute(subtract(left, right));

/** Mirrors `compute_tolerance` in answers/numeric.py. */
function computeTolerance(value, kind) {
  if (kind === "money") return [1n, 100n];
  if (kind === "whole" || !value[0]) return ZERO;
  const precision = getDigitUnit(value, SIGNIFICANT_DIGITS);
  if (value[0] % value[1] || compareRatios(precision, HALF) <= 0n) return precision;
  const distance = getDistance(roundToMultiple(value, precision), value);
  return compareRatios(distance, HALF) > 0n ? distance : HALF;
}

function computeLine({ dependency, key }, variables) {
  const value = dependency ? catchExpressionError(() => evaluateExpression(dependency, variables)) : parseRatio(key);
  return value instanceof ExpressionError ? null : value;
}

/**
 * `lines` are the numeric parts or steps in order, each as {name, kind, key, dependency, verdict}. `dependency` is
 * from `serialize_dependencies`, and `verdict` is from `gradeResponse`. Either may be absent.
 * Returns a Map from the name of each line that is not right, but follows through, to the value that follows.
 */
export function findFollowThrough(lines) {
  const [followedValues, typed, unrounded] = [new Map(), new Map(), new Map()];
  for (const line of lines) {
    const { name, kind, verdict } = line;
    const key = parseRatio(line.key);
    const candidates = [computeLine(line, unrounded), computeLine(line, typed)];
    const isMatch = (value) =>
      value && compareRatios(getDistance(verdict.value, value), computeTolerance(value, kind)) <= 0n;
    const isChanged = candidates[0] && !isWithinShare(candidates[0], key, [1n, 10n ** 15n]);
    const followed = verdict?.value && verdict.name !== "right" && isChanged && candidates.find(isMatch);
    if (followed) followedValues.set(name, followed);
    typed.set(name, verdict?.value ?? candidates[1]);
    unrounded.set(name, verdict?.name === "right" ? key : followed || (verdict?.value ?? candidates[0]));
  }
  return followedValues;
}
