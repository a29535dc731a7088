"""Hints for error messages: what to write instead of syntax from Python, a spreadsheet or a textbook."""

import ast
import keyword
import re

LINE_FORM_MESSAGE = "Each line must have the form `name = expression`."

_HOMOGLYPHS = {
    "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "−": "-", "–": "-", "—": "-",
    "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "\xa0": " ", "²": "**2", "³": "**3",
}  # fmt: skip

_BRANCH_HINT = "To choose between values, write `name = a if condition else b`."
_LOOP_HINT = "Instead of a loop, write `name = [... for x in items]`, or in a model `name = repeat(n, ...)`."
_IMPORT_HINT = "Nothing is imported: `comb`, `die` and the rest are already there."
_ONE_WORD_HINT = "A name is one word. Join its words with `_`."
_STATEMENT_HINTS: dict[type, str] = {
    ast.If: _BRANCH_HINT,
    ast.For: _LOOP_HINT,
    ast.While: f"{_LOOP_HINT} For a process that runs until a condition holds, use `markov`.",
    ast.Import: _IMPORT_HINT,
    ast.ImportFrom: _IMPORT_HINT,
    ast.FunctionDef: "There is no `def`. Give each step a line of its own.",
    ast.AugAssign: "A name gets its value once. Use a new name, or `sum(...)` for a running total.",
    ast.TypeAlias: _ONE_WORD_HINT,  # as in `type I = 0.05`
    ast.AnnAssign: "Write `=`, not `:`.",
    ast.Assign: "Only one plain name may stand before `=`, as in `first = pair[0]`.",
}

_FUNCTION_HINTS = {
    name: hint
    for names, hint in {
        "c choose binom binomial ncr combin combinations": "In `work`, write `comb(n, k)`.",
        "perm npr permut permutations": "In `work`, write `comb(n, k) * factorial(k)`.",
        "pr prob probability": "In a model, write `P(event)`.",
        "mean average expectation": "Write `sum(items) / len(items)`, or in a model `E(x)` for an expected value.",
        "choice choices": "In a model, write `pick(items)`.",
        "randint randrange randbetween roll": "In a model, write `die(n)` or `pick(span(low, high))`.",
        "random rand coin bernoulli": "In a model, write `flip(p)`.",
        "sample shuffle": "In a model, write `draw(items, n)`.",
        "float": "Numbers stay exact. To show one rounded, write `<<decimal(x)>>` in the prose.",
        "round": "To show a number rounded, write `<<decimal(x)>>` in the prose.",
        "int": "Write `floor(x)`, or `a // b` to divide and round down.",
        "ln": "Write `log(x)`, which is the natural logarithm.",
        "log2 log10": "Write `log(x, base)`.",
        "phi pnorm norm": "In `work`, write `normal_cdf(z)`.",
        "std stdev stddev": "In a model, write `SD(x)`.",
        "median": "In a model, write `quantile(x, 1/2)`.",
        "pow": "Write a power with `**`.",
        "enumerate": "Write `zip(range(len(items)), items)`.",
        "list tuple": "Leave it out, or write `[x for x in items]`.",
        "counter": "Write `count(items, value)`.",
        "intersection": "To count what two lists share, write `sum(x in a for x in b)`.",
        "append": "Join lists with `+`, under a new name.",
        "print": "There is no need to print: `quizgen show` and `quizgen solve` give the answers.",
    }.items()
    for name in names.split()
}

# Each pattern is matched against a line that failed to parse, with its strings and its comment blanked out.
_SYNTAX_HINTS = (
    (r"(?<=\d)%(?=\s*([,)\]]|$))", "Write a percentage as a decimal or a fraction, such as 0.05 or 5/100."),
    (r"^\s*(if|elif|else)\b.*:\s*$", _BRANCH_HINT),
    (r"=>|=<", "Write `>=` or `<=`."),
    (r"&&|\|\||\b(AND|OR|NOT)\b", "Write `and`, `or` and `not`, in small letters."),
    (r"(?<=[\w)])!(?!=)", "In `work`, write `factorial(n)`."),
    (r"\d\s*\.\.+\s*\d", "For a run of numbers, write `span(low, high)`."),
    (r"(?<=[^,\s])\s+given\b", "Write a condition as `P(event, given=condition)`."),
    (r":\s*\.\d+[f%]", "To round, write `decimal(x)` or `percent(x)`."),
    (r"(?<![\w.])\d+(?!e[-+]?\d)[^\W\d_]", "To multiply, write `*`. A name cannot start with a digit."),
    (r"^\s*else\s+if\b", "Write `elif`."),
    (r"^\s*\w+( +\w+)+\s*=(?!=)", _ONE_WORD_HINT),
)
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:(?!\1).)*\1|#.*""")
_MAX_SEARCH_LENGTH = 500


def get_statement_hint(node: ast.stmt) -> str:
    """Return the error message for a statement that is not an assignment."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare):
        return f"{LINE_FORM_MESSAGE} One `=` gives a name its value, and `==` compares."
    return f"{LINE_FORM_MESSAGE} {_STATEMENT_HINTS.get(type(node), '')}".rstrip()


def get_function_hint(name: str) -> str:
    """Return a sentence to append to the error message for the unknown function `name`, or an empty string."""
    hint = _FUNCTION_HINTS.get(name.lower())
    return f" {hint}" if hint else ""


def explain_syntax_error(message: str, line: str, column: int) -> tuple[str, int]:
    """Return a plain version of Python's error `message` about `line`, and the column to point at."""
    for character, replacement in _HOMOGLYPHS.items():
        if (code_point := f"U+{ord(character):04X}") in message:
            hint = f"Type a plain `{replacement}` instead."
            return f"`{character}` ({code_point}) is a typographic character. {hint}", column
    code = _STRING_OR_COMMENT.sub(lambda match: " " * len(match[0]), line[:_MAX_SEARCH_LENGTH])
    if (assignment := re.match(r"\s*(\w+)\s*=(?!=)", code)) and keyword.iskeyword(assignment[1]):
        return f"`{assignment[1]}` is a reserved word. Choose another name.", assignment.start(1)
    for pattern, hint in _SYNTAX_HINTS:
        if match := re.search(pattern, code):
            return f"Syntax error. {hint}", match.end() - len(match[0].lstrip())
    if "cannot contain assignment" in message or "Maybe you meant '=='" in message:
        equals_sign = re.compile(r"(?<![=!<>])=(?!=)").search(code, column)
        return "Syntax error. To compare, write `==`.", equals_sign.start() if equals_sign else column
    if "unexpected indent" in message:
        return "Syntax error. Remove the spaces before this line. Only a line inside brackets continues.", column
    if "expected 'else'" in message:
        return f"Syntax error. {_BRANCH_HINT}", column
    if "part of the string" in message:
        return "Syntax error. A comma is missing between two texts, or a quote within one ends it early.", column
    if message == "invalid syntax" or "but statement is given" in message:
        return "Syntax error. Something is missing or out of place here.", column
    return f"Syntax error: {message.split(' (detected at')[0].removeprefix('invalid syntax. ').rstrip('.?')}.", column
