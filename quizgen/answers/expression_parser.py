"""Parses a normalized response into an expression tree, by recursive descent. `expression-parser.js` mirrors it."""

import re
from collections.abc import Sequence

from quizgen.answers.expression_evaluator import Expression, ExpressionError
from quizgen.answers.expression_text import GRAMMAR, apply_rewrites, mask_brackets, parse_numeral, uses_decimal_comma

_SYNTAX = GRAMMAR["expression"]
_FUNCTIONS = {
    spelling: (operation, argument_count)
    for argument_count, operations in enumerate(_SYNTAX["functions"])
    for operation, spellings in operations.items()
    for spelling in spellings
}
_LOGARITHM_BASES = {"log2": "2", "log10": "10"}
_LETTER = "[a-zA-Zà-öø-ÿα-ωϕℯ√]"


def parse_expression(text: str, variables: Sequence[str] = (), *, is_alternative: bool = False) -> Expression:
    """Return the tree of `text`, or raise ExpressionError.

    With `is_alternative`, each ambiguous notation takes its less usual meaning: `1/2t` is 1/(2t), `e^2t` is e^(2t),
    `n-1 choose 2` is C(n-1, 2), `log` has base 10, and `1,500` has the other decimal mark.
    """
    text = apply_rewrites(text, _SYNTAX["rewrites"] + (_SYNTAX["alternative_rewrites"] if is_alternative else []))
    if text.count("(") != text.count(")"):
        raise ExpressionError("brackets")
    parser = _Parser(text, variables, is_alternative)
    tree = parser.parse_group()
    parser.require_token("$")
    return tree


def list_capitals(variables: Sequence[str]) -> list[str]:
    """Return the capitals whose case matters, since they distinguish two variables such as `n` and `N`."""
    lowered = [name.lower() for name in variables]
    clashing = [name for name in variables if lowered.count(name.lower()) > 1]
    return [letter for name in clashing for letter in name if letter != letter.lower()]


class _Parser:
    def __init__(self, text: str, variables: Sequence[str], is_alternative: bool) -> None:
        self.rest = text.lstrip(" ")
        self.last_token = ""
        self.variables = variables
        self.is_alternative = is_alternative
        self.depth = self.operand_count = 0
        self.comma_is_separator = False
        capitals = list_capitals(variables)
        self.variables_by_spelling = {
            spelling: name
            for name in variables
            for spelling in (
                "".join(letter if letter in capitals else letter.lower() for letter in name),
                _SYNTAX["letters"].get(name, name),
            )
        }

    def peek_token(self, pattern: str) -> re.Match[str] | None:
        return re.match(pattern, self.rest)

    def consume_text(self, token: str) -> str:
        self.rest, self.last_token = self.rest[len(token) :].lstrip(" "), token
        return token

    def accept_token(self, pattern: str) -> str:
        match = self.peek_token(pattern)
        return self.consume_text(match[0]) if match else ""

    def require_token(self, pattern: str) -> None:
        if not self.peek_token(pattern):
            raise self.make_syntax_error()
        self.accept_token(pattern)

    def make_syntax_error(self) -> ExpressionError:
        if not self.rest:
            return ExpressionError("incomplete")
        if self.variables and (word := self.peek_token(f"{_LETTER}+")):
            return ExpressionError("name", name=word[0], variables=", ".join(self.variables))
        if self.peek_token("[;,]? ?[0-9]") and re.search("[0-9%]$", self.last_token):
            return ExpressionError("several")
        return ExpressionError("syntax", text=self.rest[:20])

    def parse_group(self) -> Expression:
        tree = self.parse_sum()
        return ["choose", tree, self.parse_sum()] if self.is_alternative and self.accept_token("choose") else tree

    def parse_sum(self) -> Expression:
        tree = self.parse_product()
        while operator := self.accept_token("[-+]"):
            tree = [operator, tree, self.parse_product()]
        return tree

    def parse_product(self) -> Expression:
        tree = self.parse_signed()
        while True:
            if self.accept_token("/"):
                tree = ["/", tree, self.extend_operand(self.parse_signed())]
            elif self.accept_token(_SYNTAX["multiplication"] + ("" if self.variables else "|x")):
                tree = ["*", tree, self.parse_signed()]
            elif self.has_implicit_factor():
                tree = ["*", tree, self.parse_selection()]
            else:
                return tree

    def has_implicit_factor(self) -> bool:
        if self.peek_token("choose(?!\\()" + ("" if self.variables else "|x")):
            return False
        return bool(self.peek_token(f"\\(|{_LETTER}" + ("|[0-9.]" if self.last_token in (")", "!") else "")))

    def extend_operand(self, tree: Expression) -> Expression:
        """In the alternative reading, a divisor, an exponent or a bare argument includes its implicit factors."""
        while self.is_alternative and self.has_implicit_factor():
            tree = ["*", tree, self.parse_selection()]
        return tree

    def parse_signed(self) -> Expression:
        return ["negate", self.parse_selection()] if self.accept_token("[-+]") == "-" else self.parse_selection()

    def parse_selection(self) -> Expression:
        tree = self.parse_power()
        if self.is_alternative and self.peek_token("choose"):
            return tree
        for operation, pattern in _SYNTAX["infix"].items():
            if (match := self.peek_token(pattern)) and match[0] not in self.variables_by_spelling:
                self.consume_text(match[0])
                return [operation, tree, self.parse_power()]
        return tree

    def parse_power(self) -> Expression:
        self.depth += 1
        self.operand_count += 1
        if self.depth > _SYNTAX["max_depth"] or self.operand_count > _SYNTAX["max_operands"]:
            raise ExpressionError("complex")
        tree = self.parse_primary()
        if postfix := self.accept_token("[!%]"):
            tree = ["factorial", tree] if postfix == "!" else ["/", tree, "100"]
        if self.accept_token("\\^"):
            sign = self.accept_token("[-+]")
            exponent = self.extend_operand(self.parse_power())
            tree = ["^", tree, ["negate", exponent] if sign == "-" else exponent]
        self.depth -= 1
        return tree

    def parse_primary(self) -> Expression:
        if self.peek_token("\\("):
            return self.parse_arguments(1)[0]
        if match := self.peek_token(_SYNTAX["numeral_without_comma" if self.comma_is_separator else "numeral"]):
            readings = sorted(parse_numeral(match[0], "count"), key=lambda reading: not reading.is_usual)
            if not readings:
                raise self.make_syntax_error()
            self.consume_text(match[0])
            return str(readings[-1 if self.is_alternative else 0].value)
        # The longest spelling wins, and a variable wins a tie unless two arguments follow: p(1-p) is a product.
        spellings = [spelling for spelling in (*self.variables_by_spelling, *_FUNCTIONS) if self.starts_name(spelling)]
        if not spellings:
            raise self.make_syntax_error()
        spelling = self.consume_text(max(spellings, key=len))
        is_call = spelling in _FUNCTIONS and self.peek_token("\\(") and re.search(";|, ", self.get_outline())
        if spelling in self.variables_by_spelling and not is_call:
            return ["variable", self.variables_by_spelling[spelling]]
        return self.parse_call(spelling)

    def starts_name(self, spelling: str) -> bool:
        """Return whether `spelling` comes next. A function of two arguments also needs its bracket."""
        needs_bracket = spelling not in self.variables_by_spelling and _FUNCTIONS[spelling][1] == 2
        return self.rest.startswith((f"{spelling}(", f"{spelling} (") if needs_bracket else spelling)

    def parse_call(self, spelling: str) -> Expression:
        operation, argument_count = _FUNCTIONS[spelling]
        if not argument_count:
            return [operation]
        if not self.peek_token("\\("):
            arguments = [self.extend_operand(self.parse_power())]
        else:
            has_base = operation == "log" and re.search(";|, " if uses_decimal_comma() else "[;,]", self.get_outline())
            arguments = self.parse_arguments(2 if has_base else argument_count, spelling)
        if not operation.startswith("log"):
            return [operation, *arguments]
        base = arguments[1] if arguments[1:] else _LOGARITHM_BASES.get(operation, "10" if self.is_alternative else "")
        return ["/", ["ln", arguments[0]], ["ln", base]] if base else ["ln", arguments[0]]

    def get_outline(self) -> str:
        """Return the content of the brackets that come next, with inner brackets masked."""
        return mask_brackets(self.rest[1 : mask_brackets(self.rest).find(")")])

    def parse_arguments(self, count: int, function_name: str = "") -> list[Expression]:
        outer_setting = self.comma_is_separator
        self.comma_is_separator = count == 2 and not re.search(";|, ", self.get_outline())
        self.consume_text("(")
        arguments = [self.parse_group()]
        while count == 2 and self.accept_token("[;,]"):
            arguments.append(self.parse_group())
        if len(arguments) != count:
            if self.variables and len(function_name) == 1:
                raise ExpressionError("name", name=function_name, variables=", ".join(self.variables))
            raise ExpressionError("arguments", name=function_name.upper() if len(function_name) == 1 else function_name)
        self.require_token("\\)")
        self.comma_is_separator = outer_setting
        return arguments
