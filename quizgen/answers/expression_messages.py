"""The messages about numeric and formula responses, by identifier. The browser receives them with the grammar."""

from quizgen.core.catalogues import mark_message

MESSAGES = {
    "right": mark_message("Right."),
    "mistake": mark_message("Not quite."),
    "rough": mark_message("Close, but rounded too far. Give more digits, or a fraction."),
    "working": mark_message(
        "Close, but a value may have been rounded too early. Keep more digits in your working, or use fractions."
    ),
    "wrong": mark_message("Not quite."),
    "empty": mark_message("There is no answer here yet."),
    "long": mark_message("That is longer than the limit of {limit} characters."),
    "zero": mark_message("A fraction cannot have 0 below the line."),
    "power": mark_message("That power of ten is too large to read."),
    "date": mark_message("That looks like a date. Give a number, or add brackets if it is a calculation."),
    "odds": mark_message("That looks like odds or a ratio. Give one number, as a fraction or a decimal."),
    "several": mark_message("That looks like more than one number. Give just one."),
    "half": mark_message("A fraction needs a number on each side of the slash."),
    "arithmetic": mark_message("Work that out to one number, as a fraction or a decimal."),
    "unknown": mark_message("That cannot be read as a number. Write it like 2/7, 0.286 or 28.6%."),
    "ambiguous": mark_message("That could mean {first} or {second}. Write it in one of those ways."),
    "grouping": mark_message("That can be read in two ways. Write each sign and bracket, and no thousands separators."),
    "range": mark_message("A probability lies between 0 and 1."),
    "percent": mark_message("A probability lies between 0 and 1. Did you mean {number}%?"),
    "suffix": mark_message("“{text}” could change the value. Give the answer without it."),
    "brackets": mark_message("The brackets do not match."),
    "incomplete": mark_message("Something is missing at the end."),
    "syntax": mark_message("That cannot be read from “{text}” onwards."),
    "arguments": mark_message("{name} needs two values in brackets, as in {name}(5; 2)."),
    "name": mark_message("“{name}” is not known here. Write a formula in {variables}."),
    "large": mark_message("A value in that is too large or too small to work out."),
    "complex": mark_message("That has too many steps or brackets to work out."),
    "count": mark_message("Factorials and combinations need whole numbers that are not negative."),
    "domain": mark_message("A root, power or logarithm in that has no value."),
    "decimals": mark_message("Close, but a number in the formula is rounded. Write it as a fraction."),
    "undefined": mark_message("That formula has no value when {point}."),
}
