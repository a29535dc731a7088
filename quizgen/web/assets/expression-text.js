// The text processing that numbers and formulas share. It mirrors answers/expression_text.py.

import grammar from "./answer-grammar.js";
import { ExpressionError, getPowerOfTen, multiply } from "./expression-evaluator.js";

const CHARACTER_MAP = new Map(
  Object.entries(grammar.characters).flatMap(([replacement, characters]) =>
    [...characters].map((character) => [character, replacement]),
  ),
);

export const formatMessage = (messageId, placeholders = {}) =>
  grammar.messages[messageId].replace(/\{(\w+)\}/g, (_, name) => placeholders[name]);

export const makeUnreadable = ({ messageId, placeholders }) => ({
  name: "unreadable",
  value: null,
  message: formatMessage(messageId, placeholders),
});

export const matchFully = (pattern, text) => new RegExp(`^(?:${pattern})$`).exec(text);

export const applyRewrites = (text, rewrites) =>
  rewrites.reduce((result, [pattern, replacement]) => result.replace(new RegExp(pattern, "g"), () => replacement), text);

const mapCharacters = (text, convert) => [...text].map(convert).join("");

/** Returns the text after the last `=`, in lower case except for `capitals`, with standard characters and symbols. */
export function normalizeResponse(response, capitals = []) {
  if ([...response].length > grammar.max_characters)
    throw new ExpressionError("long", { limit: `${grammar.max_characters}` });
  const lowered = mapCharacters(response, (letter) => (capitals.includes(letter) ? letter : letter.toLowerCase()));
  const text = mapCharacters(applyRewrites(lowered, grammar.rewrites), (letter) => CHARACTER_MAP.get(letter) ?? letter);
  const outline = maskBrackets(text);
  const start = outline.lastIndexOf("=") + 1;
  if (start && new RegExp(grammar.several_answers).test(outline.slice(0, start - 1)))
    throw new ExpressionError("several");
  return applyRewrites(text.slice(start), grammar.spellings);
}

/** Replaces the content of each pair of brackets with `_`, so that a search sees only the outermost level. */
export function maskBrackets(text) {
  let depth = 0;
  return mapCharacters(text, (character) => {
    depth -= ")]".includes(character);
    const masked = depth > 0 ? "_".repeat(character.length) : character;
    depth += "([".includes(character);
    return masked;
  });
}

/** Yields each reading of a numeral as {value, text, isUsual}. The grammar describes `setting`. */
export function* parseNumeral(text, setting) {
  const number = matchFully(grammar.number, text);
  if (!number) return;
  const [, sign, digits, exponent] = number;
  const [fullSetting, point] = grammar.decimal_comma ? [`comma-${setting}`, ","] : [setting, "."];
  for (const numeral of grammar.numerals.filter(({ pattern }) => matchFully(pattern, digits))) {
    const [grouped, decimalDigits = ""] = digits.split(numeral.point);
    const before = grouped.replace(/[^0-9]/g, "") || "0";
    const after = decimalDigits.replace(/0+$/, "");
    yield {
      value: multiply([BigInt(sign + before + after), 1n], getPowerOfTen(Number(exponent ?? 0) - after.length)),
      text: sign + before + (after && point + after) + (exponent ? `e${exponent}` : ""),
      isUsual: /^[0-9]+$/.test(digits) || !numeral.unusual.includes(fullSetting),
    };
  }
}
