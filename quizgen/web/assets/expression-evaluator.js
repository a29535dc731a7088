// Evaluates expression trees. It performs the operations of answers/expression_evaluator.py in the same order.
// A number is a ratio [numerator, denominator] of BigInts with a positive denominator. Nothing passes through a float.

const RESULT_DIGITS = 40;
const PRECISION_BITS = 256;
const MAX_BITS = 40000;
const MAX_RESULT_BITS = 10000;
const MAX_STEPS = 200000;

export const ZERO = [0n, 1n];
export const ONE = [1n, 1n];
const TWO = [2n, 1n];
const HALF = [1n, 2n];

/** An expression cannot be read or evaluated. `messageId` is a key of the grammar's messages. */
export class ExpressionError extends Error {
  constructor(messageId, placeholders = {}) {
    super(messageId);
    Object.assign(this, { messageId, placeholders });
  }
}

/** Returns the result of `compute`, or the ExpressionError that it throws. */
export function catchExpressionError(compute) {
  try {
    return compute();
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

const abs = (integer) => (integer < 0n ? -integer : integer);
const divideDown = (a, b) => (a < 0n ? a - b + 1n : a) / b;
function getBitLength(integer) {
  const digits = abs(integer).toString(16);
  return 4 * digits.length + 28 - Math.clz32(parseInt(digits[0], 16));
}
const getMagnitude = ([a, b]) => getBitLength(a) - getBitLength(b);
const countBits = ([a, b]) => Math.max(getBitLength(a), getBitLength(b));

export const negate = ([a, b]) => [-a, b];
export const getAbsolute = ([a, b]) => [abs(a), b];
export const add = ([a, b], [c, d]) => (b === d ? [a + c, b] : [a * d + c * b, b * d]);
export const subtract = (left, right) => add(left, negate(right));
export const multiply = ([a, b], [c, d]) => [a * c, b * d];
export const compareRatios = (left, right) => subtract(left, right)[0];
/** Returns whether `value` differs from `target` by at most `share` of `target`. */
export const isWithinShare = (value, target, share) =>
  compareRatios(getAbsolute(subtract(value, target)), multiply(getAbsolute(target), share)) <= 0n;
function divide(left, [c, d]) {
  if (!c) throw new ExpressionError("zero");
  return multiply(left, c > 0n ? [d, c] : [-d, -c]);
}

export function parseRatio(fraction) {
  const [numeratorText, denominatorText = "1"] = fraction.split("/");
  return [BigInt(numeratorText), BigInt(denominatorText)];
}

export const getPowerOfTen = (exponent) =>
  exponent < 0 ? [1n, 10n ** BigInt(-exponent)] : [10n ** BigInt(exponent), 1n];

/** Returns the power of ten at significant digit number `digitCount` of a nonzero `value`. */
export function getDigitUnit(value, digitCount) {
  const [a, b] = getAbsolute(value);
  const estimate = `${a}`.length - `${b}`.length;
  return getPowerOfTen(estimate - digitCount + (compareRatios([a, b], getPowerOfTen(estimate)) < 0n ? 0 : 1));
}

/** Returns the multiple of `unit` nearest to `value`, rounding halves away from zero. */
export function roundToMultiple(value, unit) {
  const [a, b] = add(divide(getAbsolute(value), unit), HALF);
  return multiply([value[0] < 0n ? -(a / b) : a / b, 1n], unit);
}

const roundResult = (value) => (value[0] ? roundToMultiple(value, getDigitUnit(value, RESULT_DIGITS)) : value);

export function reduceRatio([numerator, denominator]) {
  let [a, b] = [abs(numerator), denominator];
  while (b) [a, b] = [b, a % b];
  return [numerator / a, denominator / a];
}

/** Returns the value of `tree`. `variables` is a Map from name to ratio, or to null if it has no value. */
export function evaluateExpression(tree, variables) {
  const evaluator = new Evaluator(variables, PRECISION_BITS);
  let value = evaluator.evaluateNode(tree);
  if (evaluator.isInexact && value[0] && getMagnitude(value) < -PRECISION_BITS / 4) {
    const refined = new Evaluator(variables, 2 * PRECISION_BITS).evaluateNode(tree);
    value = refined[0] && Math.abs(getMagnitude(refined) - getMagnitude(value)) < 64 ? refined : ZERO;
  }
  if (value[0] && Math.abs(getMagnitude(value)) > MAX_RESULT_BITS) throw new ExpressionError("large");
  return evaluator.isInexact || countBits(value) > MAX_RESULT_BITS ? roundResult(value) : value;
}

class Evaluator {
  isInexact = false;
  stepCount = 0;

  constructor(variables, precision) {
    Object.assign(this, { variables, precision });
  }

  evaluateNode(tree) {
    if (typeof tree === "string") return parseRatio(tree);
    const [operation, ...operands] = tree;
    if (operation === "variable") {
      if (!this.variables.get(operands[0])) throw new ExpressionError("domain");
      return reduceRatio(this.variables.get(operands[0]));
    }
    if (operation === "if") return this.evaluateNode(operands[this.evaluateNode(operands[0])[0] ? 1 : 2]);
    const value = OPERATIONS[operation](this, ...operands.map((operand) => this.evaluateNode(operand)));
    if (!value[0]) return ZERO;
    this.addSteps(countBits(value) >> 6);
    if (Math.abs(getMagnitude(value)) > MAX_BITS - 1000) throw new ExpressionError("large");
    return countBits(value) > MAX_BITS ? this.roundToPrecision(value) : value;
  }

  addSteps(count) {
    if ((this.stepCount += count) > MAX_STEPS) throw new ExpressionError("complex");
  }

  roundToPrecision([a, b]) {
    this.isInexact = true;
    const shift = BigInt(this.precision - getMagnitude([a, b]));
    return shift < 0n ? [divideDown(a, b << -shift) << -shift, 1n] : [divideDown(a << shift, b), 1n << shift];
  }

  removeRoundingError(value) {
    return this.isInexact ? roundResult(value) : value;
  }

  compareValues(left, right) {
    return compareRatios(this.removeRoundingError(left), this.removeRoundingError(right));
  }

  convertToInteger(value) {
    const [a, b] = this.removeRoundingError(value);
    return a % b ? null : a / b;
  }

  requireCount(value) {
    const count = this.convertToInteger(value);
    if (count === null || count < 0n) throw new ExpressionError("count");
    return count;
  }

  computeFloor(value) {
    return [divideDown(...this.removeRoundingError(value)), 1n];
  }

  countSelections(total, chosen, isOrdered) {
    const [n, k] = [this.requireCount(total), this.requireCount(chosen)];
    if (k > n) return ZERO;
    let result = 1n;
    for (let index = 0n; index < k && (isOrdered || index < n - k); index++) {
      result = (result * (n - index)) / (isOrdered ? 1n : index + 1n);
      this.addSteps(1);
      if (result >> BigInt(MAX_BITS)) throw new ExpressionError("large");
    }
    return [result, 1n];
  }

  sumSeries(exactArgument, getFactor) {
    const argument = this.roundToPrecision(exactArgument);
    const scale = 1n << BigInt(this.precision);
    let [term, total, index] = [scale, scale, 0n];
    while (term) {
      const [a, b] = multiply(argument, getFactor(++index));
      term = (term * a) / b;
      total += term;
    }
    this.addSteps(Number(index));
    return [total, scale];
  }

  computePi() {
    const series = this.sumSeries(ONE, (j) => [j, 2n * j + 1n]);
    return multiply(TWO, series);
  }

  computeExp([a, b]) {
    if (abs(a) > b * BigInt(MAX_BITS)) throw new ExpressionError("large");
    if (a <= 0n) return a ? divide(ONE, this.computeExp([-a, b])) : ONE;
    const halvingCount = Math.max(0, getMagnitude([a, b]) + 4);
    let result = this.sumSeries([a, b << BigInt(halvingCount)], (j) => [1n, j]);
    for (let index = 0; index < halvingCount; index++) result = this.roundToPrecision(multiply(result, result));
    return result;
  }

  computeLn(value) {
    if (value[0] <= 0n) throw new ExpressionError("domain");
    const exponent = Math.abs(getMagnitude(value)) > 1 ? BigInt(getMagnitude(value)) : 0n;
    const [a, b] = exponent < 0n ? [value[0] << -exponent, value[1]] : [value[0], value[1] << exponent];
    const y = this.roundToPrecision([a - b, a + b]);
    const series = this.sumSeries(multiply(y, y), (j) => [2n * j - 1n, 2n * j + 1n]);
    const result = multiply(multiply(TWO, y), series);
    return exponent ? add(result, multiply([exponent, 1n], this.computeLn(TWO))) : result;
  }

  computePower(base, exponent) {
    if (exponent[0] < 0n) return this.computePower(divide(ONE, base), negate(exponent));
    if (!base[0]) return exponent[0] ? ZERO : ONE;
    const integer = this.convertToInteger(exponent);
    if (integer !== null && integer * BigInt(countBits(base)) <= MAX_BITS)
      return [base[0] ** integer, base[1] ** integer];
    if (integer === null && base[0] < 0n) throw new ExpressionError("domain");
    const result = this.computeExp(multiply(exponent, this.computeLn(getAbsolute(base))));
    return integer && integer % 2n && base[0] < 0n ? negate(result) : result;
  }

  computeNormalDensity(z) {
    const scale = this.computePower(multiply(TWO, this.computePi()), HALF);
    return divide(this.computeExp(multiply(multiply(z, z), [-1n, 2n])), scale);
  }

  computeNormalTail(exactZ) {
    const z = this.roundToPrecision(exactZ);
    const density = this.computeNormalDensity(z);
    if (z[0] < 8n * z[1]) {
      const series = this.sumSeries(multiply(z, z), (j) => [1n, 2n * j + 1n]);
      return this.roundToPrecision(subtract(HALF, multiply(multiply(density, z), series)));
    }
    let denominator = z;
    this.addSteps(this.precision);
    for (let index = BigInt(this.precision); index; index--)
      denominator = this.roundToPrecision(add(z, divide([index, 1n], denominator)));
    return this.roundToPrecision(divide(density, denominator));
  }

  computeNormalCdf(z) {
    return z[0] > 0n ? subtract(ONE, this.computeNormalTail(z)) : this.computeNormalTail(negate(z));
  }

  computeNormalQuantile(p) {
    if (2n * p[0] >= p[1]) return 2n * p[0] === p[1] ? ZERO : negate(this.computeNormalQuantile(subtract(ONE, p)));
    let z = this.computePower(multiply([-2n, 1n], this.computeLn(p)), HALF);
    for (let index = 0; index < 10; index++) {
      const tail = this.computeNormalTail(z);
      const step = multiply(this.computeLn(divide(tail, p)), divide(tail, this.computeNormalDensity(z)));
      z = this.roundToPrecision(add(z, step));
    }
    return negate(z);
  }
}

const OPERATIONS = {
  "+": (_, left, right) => add(left, right),
  "-": (_, left, right) => subtract(left, right),
  "*": (_, left, right) => multiply(left, right),
  "/": (_, left, right) => divide(left, right),
  "^": (evaluator, base, exponent) => evaluator.computePower(base, exponent),
  "<": (evaluator, left, right) => (evaluator.compareValues(left, right) < 0n ? ONE : ZERO),
  "=": (evaluator, left, right) => (evaluator.compareValues(left, right) ? ZERO : ONE),
  negate: (_, value) => negate(value),
  abs: (_, value) => getAbsolute(value),
  min: (_, left, right) => (compareRatios(left, right) < 0n ? left : right),
  max: (_, left, right) => (compareRatios(left, right) < 0n ? right : left),
  floor: (evaluator, value) => evaluator.computeFloor(value),
  ceil: (evaluator, value) => negate(evaluator.computeFloor(negate(value))),
  factorial: (evaluator, n) => evaluator.countSelections(n, n, true),
  choose: (evaluator, n, k) => evaluator.countSelections(n, k, false),
  perm: (evaluator, n, k) => evaluator.countSelections(n, k, true),
  pi: (evaluator) => evaluator.computePi(),
  e: (evaluator) => evaluator.computeExp(ONE),
  exp: (evaluator, value) => evaluator.computeExp(value),
  ln: (evaluator, value) => evaluator.computeLn(value),
  sqrt: (evaluator, value) => evaluator.computePower(value, HALF),
  Phi: (evaluator, z) => evaluator.computeNormalCdf(z),
  invNorm: (evaluator, p) => evaluator.computeNormalQuantile(p),
};
