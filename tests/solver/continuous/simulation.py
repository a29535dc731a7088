"""Samples a model from its text with NumPy. It shares no code with the solver."""

import ast
import operator
from functools import reduce

import numpy as np

OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Mod: operator.mod, ast.Pow: operator.pow, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.And: np.logical_and, ast.Or: np.logical_or,
    ast.Not: np.logical_not, ast.USub: operator.neg,
}  # fmt: skip
GRID_SIZE = 20_000


class Simulation:
    """A value is an array with one sample per run. A list has one row per item, and NaN after its end."""

    def __init__(self, seed, run_count):
        self.generator = np.random.default_rng(seed)
        self.shape = (run_count,)
        self.names = {"inf": np.inf}

    def estimate_answer(self, text, quantile=None):
        """Return the estimate of the last line and its standard error. For a quantile, estimate P(x <= quantile)."""
        *lines, last = ast.parse(text).body
        for line in lines:
            self.names[line.targets[0].id] = self.evaluate(line.value)
        query = last.value
        is_kept = self.evaluate(query.keywords[0].value) if query.keywords else np.full(self.shape, True)
        first, *others = (np.broadcast_to(self.evaluate(tree), self.shape)[is_kept] * 1.0 for tree in query.args)
        match query.func.id:
            case "P" | "E":
                samples = first
            case "quantile":
                samples = (first <= quantile) * 1.0
            case "Var" | "Cov":
                second = others[0] if others else first
                samples = (first - first.mean()) * (second - second.mean())
        # The second term allows for an outcome too rare to have been sampled.
        return samples.mean(), samples.std() / np.sqrt(len(samples)) + 3 / len(samples)

    def evaluate(self, node):
        """Return the samples of an expression."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.names[name]
            case ast.BinOp(left, sign, right):
                return OPERATORS[type(sign)](self.evaluate(left) * 1.0, self.evaluate(right))
            case ast.Compare(left, [sign], [right]):
                return OPERATORS[type(sign)](self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign)](self.evaluate(operand))
            case ast.BoolOp(sign, operands):
                return reduce(OPERATORS[type(sign)], map(self.evaluate, operands))
            case ast.IfExp(test, body, orelse):
                return np.where(*map(self.evaluate, (test, body, orelse)))
            case ast.Subscript(items, index):
                return self.evaluate(items)[self.evaluate(index)]
            case ast.Call(ast.Name("repeat"), [length, item]):
                lengths = self.evaluate(length)
                rows = [np.where(index < lengths, self.evaluate(item), np.nan) for index in range(int(np.max(lengths)))]
                return np.array(rows)
            case ast.Call(ast.Name("trials_until"), [event]):
                counts, is_waiting = np.zeros(self.shape), np.full(self.shape, True)
                while is_waiting.any():
                    counts += is_waiting
                    is_waiting &= ~self.evaluate(event)
                return counts
            case ast.Call(ast.Name("density"), [ast.GeneratorExp(height, [loop])]):
                return self.sample_density(height, loop.target.id, *map(self.evaluate, loop.iter.args))
        return self.call_function(node.func.id, *map(self.evaluate, node.args))

    def sample_density(self, height, variable, low, high):
        """Invert the cumulative sum of the density on a grid, which is uniform in arctan(t)."""
        edges = np.tan(np.linspace(np.arctan(low), np.arctan(high), GRID_SIZE).clip(-1.57, 1.57))
        self.names[variable] = (edges[1:] + edges[:-1]) / 2
        cumulative = np.append(0, np.cumsum(self.evaluate(height) * np.diff(edges)))
        return np.interp(self.generator.random(self.shape) * cumulative[-1], cumulative, edges)

    def call_function(self, name, *arguments):
        """Return the samples of a draw or a function."""
        match name:
            case "uniform" | "normal" | "beta" | "poisson":
                return getattr(self.generator, name)(*arguments, size=self.shape)
            case "exponential":
                return self.generator.exponential(size=self.shape) / arguments[0]
            case "flip":
                return self.generator.random(self.shape) < arguments[0]
            case "die":
                return self.generator.integers(1, arguments[0] + 1, self.shape)
            case "sum":
                return np.nansum(arguments[0], axis=0)
            case "sorted":
                return np.sort(arguments[0], axis=0)
            case "min" | "max":
                items = arguments[0] if len(arguments) == 1 else np.broadcast_arrays(*arguments)
                return getattr(np, name)(items, axis=0)
        return getattr(np, name)(*arguments)
