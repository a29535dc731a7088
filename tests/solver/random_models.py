"""Seeded random models, generated from a grammar. They read the parameters `k` (1 to 3) and `p` (a probability).

The nonterminals of a template are I (an integer), B (a boolean), L (a list of at least two integers), M (a list that
may be empty), C (a list of pairs), T (a list of at least two strings), S (a string), K (a constant list) and N (a small
constant). X and Y are new variables, which the text between « and » may read, and @ is a named list.
"""

import random
import re

LEAVES = {
    "N": ["0", "1", "2", "3", "k"],
    "K": ["[1, 2]", "[2, 1]", "[1, 1, 2]", "[3, 1, 2]", "[2, 2]", "span(1, 3)", "[k, 2]", "[0, 1, 1]"],
    "I": ["N", "N", "die(2)", "die(3)", "die(n=k)", "pick(K)", "pick(weights=[1, p, 2], items=[0, 1, 3])"],
    "B": ["flip(p)", "flip(1/3)", "flip(p=0.25)", "flip(beta(b=k, a=2))", "I == N", "I < I", "I == N", "I < I"],
    "S": ["'a'", "'ab'", "'ba'", "pick('ab')"],
    "T": ["draw('abc', 3)", "draw(n=2, items='aab')", "repeat(expression=pick(['a', 'bc']), n=3)"],
    "L": [
        "repeat(2, die(3))", "repeat(3, die(2))", "repeat(3, die(3))", "repeat(k + 1, flip(p))", "repeat(4, flip(1/3))",
        "draw([1, 1, 2, 3], 2)", "draw([1, 2, 2, 3], 3)", "draw(span(0, 3), k + 1)", "draw([1, 2] * 2, 4)",
        "draw([0, 1, 1, 2, 2], 3)", "repeat(3, pick([1, 2, 3], weights=[1, 1, 2]))", "[die(2), die(3)]",
        "[die(3) for X in range(3)]", "repeat(4, pick([-1, 3, 5]))",
    ],
    "C": [
        "draw([(rank, suit) for rank in [1, 2] for suit in [0, 1]], 3)", "repeat(2, (die(2), flip(p)))",
        "draw([(1, 0), (1, 0), (2, 0), (3, 1)], 2)", "repeat(2, repeat(2, die(2)))", "repeat(2, draw([1, 2, 2], 2))",
    ],
}  # fmt: skip
BRANCHES = {
    "I": [
        "I + I", "I * I", "I - I", "I // 2", "I % 3", "-I", "abs(I)", "I if B else I", "max(I, I)", "B + B",
        "sum(M)", "sum(M)", "prod(M)", "len(M)", "max(L)", "min(L)", "max(M, default=0)", "min(M + [2])", "sum(M, I)",
        "count(M, I)", "count(M, N)", "L[0]", "L[1]", "L[-1]", "L[I % 2]", "len(set(M))", "sorted(L)[1]", "pick(L)",
        "sum(«I for X in »M)", "sum(«I for X in »M« if B»)", "sum(«B for X in »K)", "max(«I for X in »L)",
        "min(«I for X in »L)", "len({«I for X in »M})", "sum(repeat(I % 3, I))", "C[0][1]", "C[-1][0]",
        "{1: I, 2: I}[die(2)]", "{«X: I for X in »[1, 2]}[2]", "sum({«X: 1 for X in »M})",
        "len(set(K) - set(M))", "len(set(M) - set(K))", "len(set(M) - set(M))", "sum(X in M for X in K)",
        "sum(X * count(M, X) for X in K)", "max(count(@, X) for X in @)", "sum(count(@, X) == 2 for X in set(@))",
        "sum(count(@, X) ** 2 for X in K)", "len([X for X in @ if count(@, X) == 1])", "len(@) - len(set(@))",
        "sum(@[X] < @[X + 1] for X in range(len(@) - 1))", "sum(X * Y for X, Y in zip(L, L))",
        "sum(@[X] == @[Y] for X in range(len(@)) for Y in range(X))",
        "sum(X < Y for X in M for Y in M)", "sum(X * Y for X in M for Y in K)", "sum(X not in M for X in M)",
        "sum(M, start=I)", "sum(M, start=N)", "sum(items=M)", "prod(items=M)", "len(items=M)", "min(M, default=I)",
        "count(M, value=I)", "count(value=N, items=M)", "abs(value=I)", "+I", "I ** 2", "(I / 2) // 1", "len({I, I})",
        "markov(start=I, step=state * die(2) + N, steps=k)['state']", "stationary(start=N, step=die(2) + 0 * state)",
        "markov(I % 2, state + die(2), until=state >= k)['state']",
        "floor(x=I / 2)", "ceil(x=I / 3)", "floor(3 * sqrt(x=abs(I)))", "floor(exp(x=I % 3))", "floor(pi * I)",
        "floor(log(x=abs(I) + 1/3, base=2))",
        "len(set(items=M))", "len(S)", "count(T, S)", "count(S, 'a')", "max(@, default=0) - sum(@, start=k)",
        "sum([count(@, X) for X in @], start=I)",
        "[Y for Y in max([{X % 2: 0, 1 - X % 2: 0}] for X in L)[0]][0]",
    ],
    "B": [
        "I == I", "I <= I", "I > N", "N <= I < I", "B and B", "B or B", "not B", "B if B else B",
        "flip(p if B else 1/4)",
        "I in M", "N in M", "I not in M", "M == K", "M != K", "M == M", "M < K", "sorted(M) == K", "K != sorted(M)",
        "sorted(M) < K", "sorted(M, reverse=True) == K", "set(M) == set(K)", "set(K) <= set(M)", "set(M) <= set(K)",
        "set(M) == set(M)", "any(M)", "all(M)", "any(«B for X in »M)", "all(«B for X in »M« if B»)",
        "all(X in M for X in K)", "len(set(@)) < len(@)", "sorted([count(@, X) for X in set(@)]) == [1, 2]",
        "any(count(@, X) == 2 for X in K)",
        "any(@[X] == @[Y] for X in range(2) for Y in range(X))",
        "all(@[X] != @[Y] for X in range(len(@)) for Y in range(X + 1, len(@)))",
        "S == S", "S < S", "S in T", "S in S", "at_most(I, I)",
        "[at_least, exactly, less_than, more_than][I % 4](I, N)",
        "I >= I", "sorted(items=M, reverse=B) == K", "(I if B else None) == None", "sum(T, start='') == 'abc'",
        "I > E(I)", "P(B) < 1/2", "(1, 0) in C", "len(set(C)) == 2",
    ],
    "L": [
        "repeat(2, I)", "repeat(die(2) + 1, die(2))", "[I, I]", "[«I for X in »L]", "[«I for X in »K]", "draw(L, 2)",
        "L if B else L", "sorted(L)", "sorted(@)",
        "L + M", "L[::-1]", "L[:2]", "[X for X, Y in C]", "[Y for X, Y in C]",
        "[X[0] for X in C]", "[sum(X) for X in C]", "[X % 2 for X in L]", "[Y for X in C for Y in X]",
        "sum(C, start=[])", "sum(C, [])", "sum([[X] for X in L], start=K)", "sum(([X, len(@)] for X in L), start=())",
        "sum([[count(@, X)] for X in @], start=[])", "max(C)", "min(C, default=K)", "sorted(L, reverse=True)",
    ],
    "M": [
        "L[1:]", "L[:k]", "L[::2]", "L[-2:]", "L[1:2]", "L[I:]", "[«I for X in »M« if B»]", "[X for X in M if X > N]",
        "[X for X, Y in C if Y]", "repeat(I % 3, die(2))", "draw(L, I % 3)", "M * 2", "sorted(set(M))",
        "[count(@, X) for X in @]", "[X for X in @ if count(@, X) > 1]",
        "range(first=N, stop=I % 4, step=k)", "span(low=N, high=I % 4, step=k)", "L[:I:2]",
    ],
    "S": ["sum(T, start=S)", "sum(T, start='')", "sum(T, '')", "max(T)", "min(T, default='')", "T[0]", "S + S"],
    "T": ["['abc'[X % 3] for X in L]", "sorted(T)", "draw(T, 2)", "[S, S]", "T + T[1:]"],
    "C": ["zip(L, L)", "sorted(C)", "[(X, X % 2) for X in L]"],
}  # fmt: skip
QUERIES = [
    "P(B)", "P(B, given=B)", "P(B, given=B)", "E(I)", "E(I)", "E(I, given=B)", "Var(I)", "Var(I, given=B)",
    "distribution(I)", "distribution(M, given=B)", "[P(I == X) for X in K]", "E(I) + P(B)",
    "P(given=B, event=B)", "E(x=I)", "Var(x=I)", "distribution(x=S)", "hedge(returns=pick([[2, 0], [0, k]]))",
    "SD(x=I, given=B) ** 2", "Cov(x=I, y=I, given=B)", "Corr(x=I + 9 * die(2), y=I + 9 * die(2), given=B) ** 2",
    "quantile(x=I, p=p, given=B)", "floor(97 * entropy(x=I, given=B) + 1/7)", "independent(x=I, y=B, given=B)",
    "count_outcomes(x=M, given=B)", "count_outcomes(set(@), given=B)", "count_outcomes(@, given=B)",
    "Var(markov(N, state + die(2), until=state > 2)['steps'] * I + sum(M))", "Cov(sum(L), count(L, N) * len(@))",
]  # fmt: skip
JOINT_QUERIES = [
    "distribution([I, B])",
    "distribution([L, I])",
    "distribution([B, B, I])",
    "distribution([I, I], given=B)",
]
DRAW_PATTERN = re.compile(r"die|flip|pick|repeat|draw|markov|C")
SYMBOL_PATTERN = re.compile(r"\b[IBLMCKNSTXY]\b|[«»@]")


class RandomModel:
    """The `text` of the model for a seed, and the names of its `queries`."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = {kind: [] for kind in "IBLMCKNST"}
        self.variable_count = 0
        self.queries = []
        lines = []
        self.has_few_draws = seed % 3 == 1
        for index in range(self._choose_option([1, 2, 2, 3, 3])):
            kind = self._choose_option("LLLLCCIIMBT" if index or not self.has_few_draws else "L")
            depth = self._choose_option([int(self.has_few_draws), 1, 1, 2]) if index else 0
            lines.append(f"v{index} = {self._expand_symbol(kind, depth, [], is_definition=True)}")
            self.names[kind].append(f"v{index}")
        if self.random.random() < 0.2:
            lines.append(f"q = {self._fill_template('P(B)', 1, [])}")
            lines.append("again = flip(q)")
            self.names["B"] += ["again", "(q > 1/3)"]
            self.queries.append("q")
        # A summary is most likely to drop information where one list is read in several ways.
        query = self._choose_option(JOINT_QUERIES if seed % 3 else QUERIES)
        depth = 1 if seed % 3 else self._choose_option([1, 2, 2, 3])
        lines.append(f"answer = {self._fill_template(query, depth, [])}")
        self.queries.append("answer")
        self.text = "\n".join(lines)

    def _choose_option(self, options):
        return options[int(self.random.random() * len(options))]

    def _expand_symbol(self, kind, depth, variables, is_definition=False):
        if kind == "M" and (depth <= 0 or self.random.random() < 0.6):
            kind = "M" if self.names["M"] and self.random.random() < 0.6 else "L"
            depth = depth if kind == "L" else 0
        names = self.names[kind] + (variables * 3 if kind == "I" else [])
        reuse_probability = 0.9 if depth <= 0 else 0.6 if kind in "LCT" else 0.15
        if names and not is_definition and self.random.random() < reuse_probability:
            return self._choose_option(names)
        templates = BRANCHES[kind] if depth > 0 and kind in BRANCHES else LEAVES.get(kind, LEAVES["L"])
        if self.has_few_draws and self.names["L"]:
            templates = [text for text in templates if not DRAW_PATTERN.search(text)] or templates
        return f"({self._fill_template(self._choose_option(templates), depth - 1, variables)})"

    def _fill_template(self, template, depth, variables):
        self.variable_count += 1
        named_list = self._choose_option(self.names["L"] or ["[1, 1, k]"])
        bindings = {"X": f"x{self.variable_count}", "Y": f"y{self.variable_count}", "@": named_list}
        # A query ranges over all worlds, so it receives no variable that may stand for a draw.
        visible = [] if re.search(r"\b[PE]\(", template) else list(variables)

        def replace_symbol(symbol):
            if symbol[0] == "«":
                visible.append(bindings["X"])
            elif symbol[0] == "»":
                visible.pop()
            else:
                return bindings.get(symbol[0]) or self._expand_symbol(symbol[0], depth, list(visible))
            return ""

        return SYMBOL_PATTERN.sub(replace_symbol, template)
