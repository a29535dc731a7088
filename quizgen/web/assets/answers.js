// Parses and grades a numeric response. It mirrors answers/number_parser.py, and uses the same grammar.

import grammar from "./answer-grammar.js";
import {
  ExpressionError,
  ONE,
  ZERO,
  catchExpressionError,
  compareRatios,
  evaluateExpression,
  isWithinShare,
  parseRatio,
} from "./expression-evaluator.js";
import { parseExpression } from "./expression-parser.js";
import {
  applyRewrites,
  formatMessage,
  makeUnreadable,
  matchFully,
  normalizeResponse,
  parseNumeral,
} from "./expression-text.js";

const isInBand = ({ low, high, excludesHigh }, value) =>
  compareRatios(low, value) <= 0n && compareRatios(value, high) < (excludesHigh ? 0n : 1n);

/**
 * `type` is the key of the rule's message: "rough" is one rounding of the key, and "working" is the range of rounded
 * working. `detail` is the index of a mistake, or true if the right band excludes `high`. A number is text, as "5/13".
 */
function parseRule([type, low, high = low, detail]) {
  const mistake = type === "mistake" ? detail : undefined;
  return { type, low: parseRatio(low), high: parseRatio(high), excludesHigh: detail === true, mistake };
}

/**
 * `part` is {kind, probability, rules}, with `expressions: false` to ask for one number. The first matching rule wins.
 * Returns {name, value, message}, and for a known mistake its index among the part's mistakes as `mistake`.
 */
export function gradeResponse(serializedPart, response) {
  const part = { ...serializedPart, rules: serializedPart.rules.map(parseRule) };
  const result = catchExpressionError(() =>
    gradeInterpretations(part, interpretText(part, normalizeResponse(response), grammar.suffixes)),
  );
  return result instanceof ExpressionError ? makeUnreadable(result) : result;
}

function gradeInterpretations(part, candidates) {
  const hasUsual = candidates.some(({ isUsual }) => isUsual);
  const preferred = candidates.filter(({ isUsual, text }) => (hasUsual ? isUsual : text));
  const [first] = preferred;
  const verdict = applyRules(part, first);
  const isRight = ({ value }) => part.rules.some((rule) => rule.type === "right" && isInBand(rule, value));
  if (verdict.name !== "right") preferred.push(...candidates.filter(isRight));
  const other = preferred.find(({ value }) => compareRatios(value, first.value));
  if (other) throw new ExpressionError(other.text ? "ambiguous" : "grouping", { first: first.text, second: other.text });
  return verdict;
}

function applyRules(part, { value, text, form }) {
  const rule = part.rules.find((rule) => isInBand(rule, value) && !(rule.type === "rough" && form === "fraction"));
  if (rule) {
    const name = rule.type === "working" ? "rough" : rule.type;
    return { name, value, message: formatMessage(rule.type), mistake: rule.mistake };
  }
  const isAboveOne = compareRatios(value, ONE) > 0n;
  if (part.probability && (isAboveOne || compareRatios(value, ZERO) < 0n)) {
    const lacksPercentSign = form === "decimal" && isAboveOne && compareRatios(value, [100n, 1n]) <= 0n;
    return makeUnreadable({ messageId: lacksPercentSign ? "percent" : "range", placeholders: { number: text } });
  }
  return { name: "wrong", value, message: formatMessage("wrong") };
}

function interpretText(part, text, suffixPatterns) {
  const numbers = interpretNumber(part, text);
  if (numbers.length) return [...numbers, ...(text.includes("^") ? listUnusualReadings(text, false) : [])];
  const refusal = grammar.refusals.find(([pattern]) => new RegExp(pattern).test(text));
  if (refusal) throw new ExpressionError(refusal[1]);
  const restated = interpretRestatement(part, text);
  if (restated) return restated;
  const tree = catchExpressionError(() => parseExpression(text));
  if (tree instanceof ExpressionError) {
    for (const [index, pattern] of suffixPatterns.entries()) {
      const match = matchFully(pattern, text);
      if (!match) continue;
      const candidates = interpretText(part, match[1], suffixPatterns.slice(index + 1));
      requireNeutralSuffix(match[2]);
      return candidates;
    }
    throw /[0-9]/.test(text) ? tree : new ExpressionError("unknown");
  }
  const value = evaluateExpression(tree);
  if (part.expressions === false && !interpretNumber(part, text.replace(/[()]/g, "")).length)
    throw new ExpressionError("arithmetic");
  const form = new RegExp(grammar.decimal).test(text) ? "expression" : "fraction";
  return [{ value, text: "", isUsual: true, form }, ...listUnusualReadings(text, true)];
}

function listUnusualReadings(text, isAlternative) {
  const value = catchExpressionError(() => evaluateExpression(parseExpression(text, [], isAlternative)));
  return value instanceof ExpressionError ? [] : [{ value, text: "", isUsual: false }];
}

function interpretRestatement(part, text) {
  const match = matchFully(grammar.restatement, text);
  const [note] = match ? interpretNumber(part, match[2]) : [];
  if (!note || matchFully(grammar.restatement, match[1])) return null;
  const candidates = catchExpressionError(() => interpretText(part, match[1], grammar.suffixes.slice(1)));
  if (candidates instanceof ExpressionError) return null;
  const [first] = candidates;
  const isRestated = (!first.text || first.form !== note.form) && isWithinShare(first.value, note.value, [1n, 20n]);
  return isRestated ? [...candidates, ...listUnusualReadings(text, false)] : null;
}

function requireNeutralSuffix(suffix) {
  const words = applyRewrites(suffix, [[grammar.neutral_phrases, " "]]).match(/[a-zà-öø-ÿœ']+|[^ /.,;:°^-]/g);
  if (words?.some((word) => matchFully(grammar.value_words, word)))
    throw new ExpressionError("suffix", { text: suffix });
}

const interpretNumber = (part, text) => [...parseNumber(applyRewrites(text, grammar.tidying), part.kind !== "number")];

function* parseNumber(text, isCount) {
  const side = matchFully(grammar.side, text);
  if (!side || (side[2] && side[4] === "%")) return;
  const [, sign, currency, body, suffix] = side;
  const minus = sign.replace("+", "");
  const percent = suffix.replace("$", "");
  const setting = percent ? "percent" : isCount || currency || suffix || body.includes("/") ? "count" : "plain";
  for (const [, integerPart, numeratorText, denominatorText] of grammar.shapes
    .map((pattern) => matchFully(pattern, body))
    .filter(Boolean)) {
    for (const dividend of parseNumeral(numeratorText, setting)) {
      for (const divisor of parseNumeral(denominatorText || "1", setting)) {
        const [[a, b], [c, d]] = [dividend.value, divisor.value];
        if (!c) continue;
        const numerator = BigInt(integerPart) * c * b + a * d;
        const divisorSign = c < 0n ? -1n : 1n;
        yield {
          value: [(minus ? -divisorSign : divisorSign) * numerator, divisorSign * b * c * (percent ? 100n : 1n)],
          text:
            minus +
            (integerPart ? numerator : dividend.text) +
            (denominatorText ? `/${divisor.text}` : "") +
            percent,
          isUsual: dividend.isUsual && divisor.isUsual,
          form: denominatorText ? "fraction" : percent ? "percent" : "decimal",
        };
      }
    }
  }
}
