// Grades a formula by its values at the part's sample points. It mirrors answers/formula.py.

import grammar from "./answer-grammar.js";
import {
  ExpressionError,
  catchExpressionError,
  evaluateExpression,
  isWithinShare,
  parseRatio,
} from "./expression-evaluator.js";
import { listCapitals, parseExpression } from "./expression-parser.js";
import { formatMessage, makeUnreadable, normalizeResponse } from "./expression-text.js";

const EXACT_TOLERANCE = parseRatio(grammar.formula.exact_tolerance);
const ROUGH_TOLERANCE = parseRatio(grammar.formula.rough_tolerance);

/** `part` is from `serialize_formula_part`. The result is like that of `gradeResponse`, with a value at each point. */
export function gradeFormula(part, response) {
  const result = catchExpressionError(() => gradeText(part, normalizeResponse(response, listCapitals(part.variables))));
  return result instanceof ExpressionError ? makeUnreadable(result) : result;
}

function gradeText(part, text) {
  if (!text) throw new ExpressionError("empty");
  const value = evaluateAtPoints(part, text, false);
  const isRight = (values, tolerance) => part.right.some((formula) => matchesFormula(formula, values, tolerance));
  const makeVerdict = (name, messageId = name) => ({ name, value, message: formatMessage(messageId) });
  if (isRight(value, EXACT_TOLERANCE)) return makeVerdict("right");
  const alternative = catchExpressionError(() => evaluateAtPoints(part, text, true));
  if (Array.isArray(alternative) && isRight(alternative, EXACT_TOLERANCE)) throw new ExpressionError("grouping");
  const mistake = part.mistakes.findIndex((formula) => matchesFormula(formula, value, EXACT_TOLERANCE));
  if (mistake >= 0) return { ...makeVerdict("mistake"), mistake };
  const isRough = new RegExp(grammar.decimal).test(text) && isRight(value, ROUGH_TOLERANCE);
  return isRough ? makeVerdict("rough", "decimals") : makeVerdict("wrong");
}

function evaluateAtPoints({ variables, points }, text, isAlternative) {
  const tree = parseExpression(text, variables, isAlternative);
  return points.map((point) => {
    const values = new Map(variables.map((name, index) => [name, parseRatio(point[index])]));
    const result = catchExpressionError(() => evaluateExpression(tree, values));
    if (!(result instanceof ExpressionError)) return result;
    if (["large", "complex"].includes(result.messageId)) throw result;
    const assignments = variables.map((name, index) => `${name} = ${point[index]}`);
    throw new ExpressionError("undefined", { point: assignments.join(", ") });
  });
}

const matchesFormula = (formula, values, tolerance) =>
  formula.every((expected, index) => isWithinShare(values[index], parseRatio(expected), tolerance));
