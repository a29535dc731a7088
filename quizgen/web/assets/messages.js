// Translates the scripts' messages, and spells numbers, in the language of the site.
import catalogue from "./message-catalogue.js";

const PLACEHOLDER = /\{([a-z_][a-z0-9_]*)\}/;

/** The decimal separator and the thousands separator, as `{ decimal, group }`. */
export const NUMBER_SYMBOLS = catalogue.numberSymbols;

/**
 * Returns a message with each `{name}` replaced: `translateText(message, [plural], [values])`.
 * With `plural`, the number `values.count` selects the form. `values.context` tells apart two meanings of one text.
 * All three must be quoted string literals, unless `markMessage` has marked the text elsewhere.
 */
export function translateText(...parameters) {
  return translateToParts(...parameters).join("");
}

/** Like `translateText`, but returns the texts and the unconverted values, such as elements, in reading order. */
export function translateToParts(message, ...parameters) {
  const [plural, values = {}] = typeof parameters[0] === "string" ? parameters : [undefined, ...parameters];
  const key = values.context ? `${message} [${values.context}]` : message;
  const count = plural === undefined ? 1 : values.count;
  let template = catalogue.messages[key] ?? (count === 1 ? message : plural);
  if (typeof template !== "string") {
    template = template[new Intl.PluralRules(catalogue.locale).select(count)] ?? template.other;
  }
  return template.split(PLACEHOLDER).map((segment, index) => (index % 2 ? values[segment] : segment));
}

/** Returns `message` unchanged, and marks it for extraction. */
export function markMessage(message) {
  return message;
}

/** Returns the integer `number` with thousands separators. */
export function formatInteger(number) {
  return localizeNumber(number.toLocaleString("en"));
}

/** Converts the English spelling `digits`, such as `1,250.5`, to the language of the site. */
export function localizeNumber(digits) {
  return String(digits).replace(/[.,]/g, (symbol) => (symbol === "." ? NUMBER_SYMBOLS.decimal : NUMBER_SYMBOLS.group));
}
