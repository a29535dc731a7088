// Parses a normalized response into an expression tree. It mirrors answers/expression_parser.py.

import grammar from "./answer-grammar.js";
import { ExpressionError, reduceRatio } from "./expression-evaluator.js";
import { applyRewrites, maskBrackets, parseNumeral } from "./expression-text.js";

const SYNTAX = grammar.expression;
const FUNCTIONS = new Map(
  SYNTAX.functions.flatMap((operations, argumentCount) =>
    Object.entries(operations).flatMap(([operation, spellings]) =>
      spellings.map((spelling) => [spelling, [operation, argumentCount]]),
    ),
  ),
);
const GREEK_LETTERS = new Map(Object.entries(SYNTAX.letters));
const LOGARITHM_BASES = { log2: "2", log10: "10" };
const LETTER = "[a-zA-Zà-öø-ÿα-ωϕℯ√]";

/** With `isAlternative`, each ambiguous notation takes its less usual meaning. */
export function parseExpression(response, variables = [], isAlternative = false) {
  const text = applyRewrites(response, [...SYNTAX.rewrites, ...(isAlternative ? SYNTAX.alternative_rewrites : [])]);
  if (text.split("(").length !== text.split(")").length) throw new ExpressionError("brackets");
  const parser = new Parser(text, variables, isAlternative);
  const tree = parser.parseGroup();
  parser.requireToken("$");
  return tree;
}

/** Returns the capitals whose case matters, since they distinguish two variables such as `n` and `N`. */
export const listCapitals = (variables) =>
  variables
    .filter((name) => variables.some((other) => other !== name && other.toLowerCase() === name.toLowerCase()))
    .flatMap((name) => [...name].filter((letter) => letter !== letter.toLowerCase()));

class Parser {
  lastToken = "";
  depth = 0;
  operandCount = 0;
  commaIsSeparator = false;

  constructor(text, variables, isAlternative) {
    Object.assign(this, { rest: text.replace(/^ +/, ""), variables, isAlternative });
    this.letterOperator = variables.length ? "" : "|x";
    const capitals = listCapitals(variables);
    this.variablesBySpelling = new Map(
      variables.flatMap((name) => [
        [[...name].map((letter) => (capitals.includes(letter) ? letter : letter.toLowerCase())).join(""), name],
        [GREEK_LETTERS.get(name) ?? name, name],
      ]),
    );
  }

  peekToken(pattern) {
    return new RegExp(`^(?:${pattern})`).exec(this.rest);
  }

  consumeText(token) {
    this.rest = this.rest.slice(token.length).replace(/^ +/, "");
    return (this.lastToken = token);
  }

  acceptToken(pattern) {
    const match = this.peekToken(pattern);
    return match ? this.consumeText(match[0]) : "";
  }

  requireToken(pattern) {
    if (!this.peekToken(pattern)) throw this.makeSyntaxError();
    this.acceptToken(pattern);
  }

  makeNameError(name) {
    return new ExpressionError("name", { name, variables: this.variables.join(", ") });
  }

  makeSyntaxError() {
    if (!this.rest) return new ExpressionError("incomplete");
    const word = this.peekToken(`${LETTER}+`);
    if (this.variables.length && word) return this.makeNameError(word[0]);
    if (this.peekToken("[;,]? ?[0-9]") && /[0-9%]$/.test(this.lastToken)) return new ExpressionError("several");
    return new ExpressionError("syntax", { text: [...this.rest].slice(0, 20).join("") });
  }

  parseGroup() {
    const tree = this.parseSum();
    return this.isAlternative && this.acceptToken("choose") ? ["choose", tree, this.parseSum()] : tree;
  }

  parseSum() {
    let tree = this.parseProduct();
    for (let operator; (operator = this.acceptToken("[-+]")); ) tree = [operator, tree, this.parseProduct()];
    return tree;
  }

  parseProduct() {
    let tree = this.parseSigned();
    while (true) {
      if (this.acceptToken("/")) tree = ["/", tree, this.extendOperand(this.parseSigned())];
      else if (this.acceptToken(SYNTAX.multiplication + this.letterOperator)) tree = ["*", tree, this.parseSigned()];
      else if (this.hasImplicitFactor()) tree = ["*", tree, this.parseSelection()];
      else return tree;
    }
  }

  hasImplicitFactor() {
    if (this.peekToken(`choose(?!\\()${this.letterOperator}`)) return false;
    return this.peekToken(`\\(|${LETTER}${[")", "!"].includes(this.lastToken) ? "|[0-9.]" : ""}`);
  }

  extendOperand(operand) {
    let tree = operand;
    while (this.isAlternative && this.hasImplicitFactor()) tree = ["*", tree, this.parseSelection()];
    return tree;
  }

  parseSigned() {
    return this.acceptToken("[-+]") === "-" ? ["negate", this.parseSelection()] : this.parseSelection();
  }

  parseSelection() {
    const tree = this.parsePower();
    if (this.isAlternative && this.peekToken("choose")) return tree;
    for (const [operation, pattern] of Object.entries(SYNTAX.infix)) {
      const match = this.peekToken(pattern);
      if (match && !this.variablesBySpelling.has(match[0])) {
        this.consumeText(match[0]);
        return [operation, tree, this.parsePower()];
      }
    }
    return tree;
  }

  parsePower() {
    if (++this.depth > SYNTAX.max_depth || ++this.operandCount > SYNTAX.max_operands)
      throw new ExpressionError("complex");
    let tree = this.parsePrimary();
    const postfix = this.acceptToken("[!%]");
    if (postfix) tree = postfix === "!" ? ["factorial", tree] : ["/", tree, "100"];
    if (this.acceptToken("\\^")) {
      const sign = this.acceptToken("[-+]");
      const exponent = this.extendOperand(this.parsePower());
      tree = ["^", tree, sign === "-" ? ["negate", exponent] : exponent];
    }
    this.depth--;
    return tree;
  }

  parsePrimary() {
    if (this.peekToken("\\(")) return this.parseArguments(1)[0];
    const match = this.peekToken(this.commaIsSeparator ? SYNTAX.numeral_without_comma : SYNTAX.numeral);
    if (match) {
      const readings = [...parseNumeral(match[0], "count")].sort((a, b) => b.isUsual - a.isUsual);
      if (!readings.length) throw this.makeSyntaxError();
      this.consumeText(match[0]);
      return reduceRatio(readings.at(this.isAlternative ? -1 : 0).value).join("/");
    }
    const [spelling] = [...this.variablesBySpelling.keys(), ...FUNCTIONS.keys()]
      .filter((candidate) => this.startsName(candidate))
      .sort((a, b) => b.length - a.length);
    if (!spelling) throw this.makeSyntaxError();
    const variable = this.variablesBySpelling.get(this.consumeText(spelling));
    const isCall = FUNCTIONS.has(spelling) && this.peekToken("\\(") && /;|, /.test(this.getOutline());
    return variable && !isCall ? ["variable", variable] : this.parseCall(spelling);
  }

  startsName(spelling) {
    const needsBracket = !this.variablesBySpelling.has(spelling) && FUNCTIONS.get(spelling)[1] === 2;
    return (needsBracket ? ["(", " ("] : [""]).some((bracket) => this.rest.startsWith(spelling + bracket));
  }

  parseCall(spelling) {
    const [operation, argumentCount] = FUNCTIONS.get(spelling);
    if (!argumentCount) return [operation];
    const hasBase = operation === "log" && (grammar.decimal_comma ? /;|, / : /[;,]/).test(this.getOutline());
    const operands = this.peekToken("\\(")
      ? this.parseArguments(hasBase ? 2 : argumentCount, spelling)
      : [this.extendOperand(this.parsePower())];
    if (!operation.startsWith("log")) return [operation, ...operands];
    const base = operands[1] ?? LOGARITHM_BASES[operation] ?? (this.isAlternative && "10");
    return base ? ["/", ["ln", operands[0]], ["ln", base]] : ["ln", operands[0]];
  }

  getOutline() {
    return maskBrackets(this.rest.slice(1, maskBrackets(this.rest).indexOf(")")));
  }

  parseArguments(count, name = "") {
    const outerSetting = this.commaIsSeparator;
    this.commaIsSeparator = count === 2 && !/;|, /.test(this.getOutline());
    this.consumeText("(");
    const operands = [this.parseGroup()];
    while (count === 2 && this.acceptToken("[;,]")) operands.push(this.parseGroup());
    if (operands.length !== count) {
      if (this.variables.length && name.length === 1) throw this.makeNameError(name);
      throw new ExpressionError("arguments", { name: name.length === 1 ? name.toUpperCase() : name });
    }
    this.requireToken("\\)");
    this.commaIsSeparator = outerSetting;
    return operands;
  }
}
