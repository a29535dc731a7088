"""Drives the starter course, and reads its questions from the text of its outputs, without using fingerprints."""

import json
import re
import shutil

from pypdf import PdfReader

_BAG = re.compile(r"\b(\d+) red \w+ and (\d+) blue")
_EXAMPLE = re.compile(r"example\((?:red|first_count)=(\d+), (?:blue|second_count)=(\d+)")
_MODEL = '```model\nhand = draw(["r"] * {0} + ["b"] * {1}, 2)\nchance = P(hand[0] == "r" and hand[1] == "r")\n```\n'


def add_parameter(text, line):
    return text.replace("```params\n", f"```params\n{line}\n")


def add_colour(text, values='fixed("red")'):
    """The model reads the new parameter, so every variant may change sides."""
    return add_parameter(text.replace('"red"', "colour"), f"colour = {values}")


def add_numeric_parameter(text):
    return add_parameter(text, "draw_count = [2]").replace(", 2)\nboth", ", draw_count)\nboth")


def add_cosmetic_parameter(text):
    return add_parameter(text, "age = [7, 9]").replace("\nWhat is", "\nYou are <<age>> years old. What is", 1)


def reword_question(text):
    return text.replace("A bag holds", "Look: a bag holds").replace("marbles and", "beads and")


def rename_parameters(text):
    """The words in quotes and in prose stay as they are."""
    for old, new in (("red", "first_count"), ("blue", "second_count")):
        text = re.sub(
            rf"(?<=<<){old}|(?<=[*+] ){old}\b|^{old}(?= =)|\b{old}(?==| [-+/] )", new, text, flags=re.MULTILINE
        )
    return text


def add_part(text):
    text = text.replace("[[both]]", "[[both]] And that the first is? [[first]]")
    return text.replace("\nboth = P(", '\nfirst = P(marbles[0] != "blue")\nboth = P(')


def remove_part(text):
    return re.sub(r" And that the first is\? \[\[first\]\]|first = P\(.*\n", "", text)


def add_example(text, bag):
    red, blue = bag
    names = ("first_count", "second_count") if "first_count" in text else ("red", "blue")
    extra = ", draw_count=2" * ("draw_count" in text) + ', colour="red"' * ("colour = [" in text)
    key = f"{red * (red - 1)}/{(red + blue) * (red + blue - 1)}"
    line = f"example({names[0]}={red}, {names[1]}={blue}{extra},\n        both={key})"
    return text.replace("```examples\n", f"```examples\n{line}\n")


def find_bags(text):
    return {
        (int(red), int(blue)) for pattern in (_BAG, _EXAMPLE) for red, blue in pattern.findall(" ".join(text.split()))
    }


class MarbleCourse:
    """A question is identified by its bag, `(red, blue)`. Every copy and edit asks whether two marbles are red."""

    def __init__(self, directory, quizgen):
        self.directory, self.quizgen = directory, quizgen
        self.ledger_path = directory / "quizgen-ledger.txt"
        self.write_quiz("two-marbles")

    def write_file(self, name, text):
        (self.directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self.directory / name).write_text(text, encoding="utf-8")

    def write_quiz(self, problem):
        self.write_file("quiz.yml", f"title: Quiz\nproblems:\n  - {problem}\n")

    def edit_family(self, *edits, name="two-marbles", copy_name=None):
        text = (self.directory / f"families/{name}.md").read_text(encoding="utf-8")
        for edit in edits:
            text = edit(text)
        self.write_file(f"families/{copy_name or name}.md", text)

    def write_lesson(self, bag, name="lesson"):
        prose = "With {} red marbles and {} blue ones, it is <<chance>>.\n".format(*bag)
        self.write_file(f"docs/{name}.md", f"# Lesson\n\n{_MODEL.format(*bag)}\n{prose}")

    def write_slider(self, reds, blues, name="slider"):
        params = f"```params\nr = {list(reds)}\nb = {list(blues)}\n```\n"
        self.write_file(
            f"docs/{name}.md",
            f"# Slider\n\n/// explore | Bags\n{params}{_MODEL.format('r', 'b')}It is <<chance>>.\n///\n",
        )

    def run_command(self, *arguments):
        outcome = self.quizgen(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out + outcome.err

    def make_papers(self, count=30, name="exam", *options):
        """Returns the bags of every paper in the record."""
        self.output = self.run_command(
            "make", "quiz.yml", "--versions", count, "--out", f"exams/{name}", "--seed", name, *options
        )
        return self.read_issued_bags(name)

    def read_issued_bags(self, name):
        record = json.loads((self.directory / f"exams/{name}/issued.json").read_bytes())
        bags = find_bags(" ".join(variant["question"] for variant in record["variants"]))
        assert bags
        return bags

    def export_bank(self, count=30, name="bank"):
        path = self.directory / f"exams/{name}.xml"
        self.output = self.run_command(
            "export", "quiz.yml", "--to", "moodle", "--variants", count, "--out", path, "--seed", name
        )
        bags = find_bags(path.read_text(encoding="utf-8"))
        assert bags
        return bags

    def build_site(self, directory=None):
        """Returns the bags in every page, practice file, family source and worksheet."""
        directory = directory or self.directory
        self.run_command("build", "-f", directory / "mkdocs.yml")
        texts = [
            path.read_text(encoding="utf-8")
            for suffix in ("html", "js", "json", "txt")
            for path in directory.glob(f"site/**/*.{suffix}")
        ]
        texts += [page.extract_text() for path in directory.glob("site/**/*.pdf") for page in PdfReader(path).pages]
        return find_bags(" ".join(texts))

    def clone_course(self):
        """What CI checks out: no exam directory, and nothing that it writes comes back."""
        clone = self.directory.with_name("clone")
        shutil.rmtree(clone, ignore_errors=True)
        return shutil.copytree(self.directory, clone, ignore=shutil.ignore_patterns("exams", "site", "quiz.yml"))
