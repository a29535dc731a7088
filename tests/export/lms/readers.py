"""Parses a bank and marks answers as Moodle 5.1 and Canvas do, in English. Nothing here imports quizgen."""

import base64
import html
import re
import zipfile
from decimal import ROUND_HALF_UP, Decimal
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_MOODLE_GRADES = [*range(0, 101, 10), 5, 100 / 9, 12.5, 100 / 7, 100 / 6, 25, 100 / 3, 200 / 3, 75, 500 / 6]


class Question(NamedTuple):
    """Each of `boxes` maps a response to its share of the points and its hint.

    `hints` is Canvas's wrong-answer comment.
    """

    name: str
    kind: str
    text: str
    solution: str
    boxes: list
    files: dict
    hints: str = ""

    @property
    def code(self):
        return re.search(r" ([0-9a-f]{12})(,|$)", self.name)[1]


class Group(NamedTuple):
    name: str
    points: float
    questions: list


class ChoiceBox(NamedTuple):
    """`choices` holds the HTML, the share and the hint of each option. A response is the text that an option shows."""

    choices: list
    weight: int = 1
    is_shuffled: bool = False

    @property
    def texts(self):
        return [Seen(markup).text + "".join(Seen(markup).formulas) for markup, _, _ in self.choices]

    def __call__(self, response):
        return self.choices[self.texts.index(response)][1:]


def read_texts(to, path):
    """Return the HTML of each question without a control, by name."""
    if to == "moodle":
        nodes = ElementTree.parse(path).findall("question[@type='description']")
        return {node.findtext("name/text"): node.findtext("questiontext/text") for node in nodes}
    items = read_qti_documents(path)[1].findall("assessment/section/item")
    assert all(item.findtext(".//fieldentry") == "text_only_question" for item in items)
    return {item.get("title"): item.findtext(".//mattext") for item in items}


def read_moodle(path):
    categories = []
    for node in ElementTree.parse(path).getroot():
        if node.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", node.findtext("category/text"))
            categories.append(([html.unescape(name.replace("//", "/").strip()) for name in names], []))
        elif node.get("type") != "description":
            categories[-1][1].append(node)
    return [
        Group(names, float(nodes[0].findtext("defaultgrade")), [_parse_moodle_question(node) for node in nodes])
        for names, nodes in categories
        if nodes
    ]


def _parse_moodle_question(node):
    text = node.findtext("questiontext/text")
    if node.get("type") == "cloze":
        text, boxes = _parse_cloze_fields(text)
    elif node.get("type") == "essay":
        assert node.findtext("graderinfo/text") == node.findtext("generalfeedback/text")
        boxes = []
    elif node.get("type") in ("multichoice", "truefalse"):
        assert node.findtext("single", "true") == "true"
        choices = [
            (each.findtext("text"), _parse_grade(each), each.findtext("feedback/text")) for each in node.iter("answer")
        ]
        boxes = [ChoiceBox(choices, is_shuffled=node.findtext("shuffleanswers") == "1")]
    else:
        assert (node.findtext("unitgradingtype"), node.findtext("unitsleft", "0")) == ("0", "0")
        answers = [
            MoodleAnswer(
                *map(answer.findtext, ("text", "tolerance")),
                _parse_grade(answer),
                answer.findtext("feedback/text"),
            )
            for answer in node.findall("answer")
        ]
        units = {unit.findtext("unit_name"): float(unit.findtext("multiplier")) for unit in node.iter("unit")}
        text, boxes = re.sub("_{5,}", "{#1}", text, count=1), [MoodleBox(answers, 1, units)]
    files = {f"@@PLUGINFILE@@/{file.get('name')}": base64.b64decode(file.text) for file in node.iter("file")}
    name = html.unescape(node.findtext("name/text"))
    return Question(name, node.get("type"), text, node.findtext("generalfeedback/text"), boxes, files)


def _parse_grade(answer):
    """By default, Moodle refuses to import a grade that is not in its list."""
    percent = float(answer.get("fraction"))
    assert any(abs(percent - grade) < 0.001 for grade in _MOODLE_GRADES)
    return percent / 100


def _parse_cloze_fields(text):
    """A field ends at the first unescaped `}`, and an unescaped `~` separates its answers. It cannot have units."""
    boxes = []

    def replace_field(match):
        answers = []
        for alternative in re.split(r"(?<!\\)~", match[3]):
            pattern = r"(?:(=)|%([\d.]+)%)?(.+?)(?:(?<![\\&])#(.*))?"
            right_marker, percent, value, hint = re.fullmatch(pattern, alternative, re.DOTALL).groups("")
            value, hint = (html.unescape(each).replace("\\}", "}").replace("\\#", "#") for each in (value, hint))
            answers.append((value, 1 if right_marker else float(percent or 0) / 100, hint))
        if match[2] == "NUMERICAL":
            pattern = rf"({_NUMBER}):({_NUMBER})"
            numbers = [MoodleAnswer(*re.fullmatch(pattern, value).groups(), *rest) for value, *rest in answers]
            boxes.append(MoodleBox(numbers, int(match[1]), {}))
        else:
            assert match[2] in ("MULTICHOICE", "MULTICHOICE_V", "MULTICHOICE_VS")
            boxes.append(ChoiceBox(answers, int(match[1]), match[2].endswith("S")))
        return f"{{#{len(boxes)}}}"

    assert not re.search(r"\{#\d+\}", text)
    return re.sub(r"\{(\d*):([A-Z_]+):(.+?)(?<!\\)\}", replace_field, text, flags=re.DOTALL), boxes


class MoodleAnswer(NamedTuple):
    value: str
    tolerance: str
    share: float
    hint: str

    def matches(self, number):
        if self.value == "*":
            return True
        midpoint, tolerance = float(f"{float(self.value):.14g}"), float(self.tolerance)  # PHP stores 14 digits.
        tolerance += 1e-14 * max(tolerance, abs(midpoint), 1e-14)
        return midpoint - tolerance <= number <= midpoint + tolerance


class MoodleBox(NamedTuple):
    answers: list
    weight: int
    units: dict

    @property
    def displayed_key(self):
        """What follows "The correct answer is" on the review page."""
        return next(answer.value for answer in self.answers if answer.share == 1)

    def __call__(self, response):
        """Commas are deleted. Text after the number is a unit, and an answer matches with or without its multiplier."""
        if match := re.match(rf"({_NUMBER})(.*)", re.sub("[ ,]", "", response)):
            number = float(match[1])
            for answer in self.answers:
                if answer.matches(number / self.units.get(match[2], 1)) or answer.matches(number):
                    return answer.share, answer.hint
        return False, ""


class CanvasBox(NamedTuple):
    """`precision_answers` holds pairs of a value and its number of significant digits."""

    ranges: list
    precision_answers: list

    def __call__(self, response):
        """The browser clears a non-number, and rounds to four places unless there is a precision answer."""
        if not re.fullmatch(_NUMBER, response):
            return False, ""
        number = Decimal(repr(float(response)))
        if not self.precision_answers:
            number = number.quantize(Decimal("0.0001"), ROUND_HALF_UP)
        return any(low <= number <= high for low, high in self.ranges) or any(
            _truncate_digits(number, precision) == _truncate_digits(value, precision)
            for value, precision in self.precision_answers
        ), ""


def _truncate_digits(number, precision):
    number = number.normalize()
    return number.is_signed(), number.as_tuple().digits[:precision], number.adjusted()


def read_qti_documents(path):
    """Return the manifest, the questions, the settings and all listed files, as Canvas finds them."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = _parse_xml(files["imsmanifest.xml"])
    listed_files = {file.get("href"): files[file.get("href")] for file in manifest.iter("file")}
    questions = _parse_xml(listed_files[manifest.find("resources/resource[@type='imsqti_xmlv1p2']/file").get("href")])
    settings = _parse_xml(listed_files[f"{questions.find('assessment').get('ident')}/assessment_meta.xml"])
    return manifest, questions, settings, listed_files


def _parse_xml(data):
    root = ElementTree.fromstring(data)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def read_canvas(path):
    _, questions, _, listed_files = read_qti_documents(path)
    files = {f"%24IMS-CC-FILEBASE%24/{name}": data for name, data in listed_files.items()}
    idents = [node.get("ident") for node in (*questions.iter("item"), *questions.iter("section"))]
    assert len(set(idents)) == len(idents)
    groups = []
    for section in questions.findall("assessment/section/section"):
        assert section.findtext("selection_ordering/selection/selection_number") == "1"
        items = [_parse_canvas_question(item, files) for item in section.findall("item")]
        groups.append(Group(section.get("title"), float(section.findtext(".//points_per_item")), items))
    return groups


def _parse_canvas_question(item, files):
    fields = {field[0].text: field[1].text for field in item.iter("qtimetadatafield")}
    ranges = [
        [Decimal(repr(float(node.findtext(tag)))) for tag in ("vargte", "varlte")]
        for node in item.findall(".//conditionvar[vargte]")
    ]
    box = CanvasBox(ranges, [_parse_precision_answer(node) for node in item.findall(".//conditionvar/or")])
    feedback = {node.get("ident"): node.findtext(".//mattext") for node in item.findall("itemfeedback")}
    assert set(feedback) == {node.get("linkrefid") for node in item.iter("displayfeedback")}
    text, hints = item.findtext("presentation/material/mattext"), feedback.get("general_incorrect_fb", "")
    kind = fields["question_type"]
    boxes = {"numerical_question": [box], "essay_question": []}.get(kind)
    if boxes is None:
        boxes = [_parse_canvas_choices(item, kind, text, feedback)]
    return Question(item.get("title"), kind, text, feedback["general_fb"], boxes, files, hints)


def _parse_canvas_choices(item, kind, text, feedback):
    """Any positive score is full marks. A dropdown needs `Add`, and replaces its identifier in square brackets."""
    response = item.find("presentation/response_lid")
    is_dropdown = kind == "multiple_dropdowns_question"
    assert text.count(f"[{response.get('ident').removeprefix('response_')}]") == is_dropdown
    choices = []
    for label in response.iter("response_label"):
        conditions = [
            each for each in item.iter("respcondition") if each.findtext("conditionvar/varequal") == label.get("ident")
        ]
        actions = [node.get("action") for each in conditions for node in each.iter("setvar")]
        hints = [feedback[node.get("linkrefid")] for each in conditions for node in each.iter("displayfeedback")]
        choices.append(
            (label.findtext(".//mattext"), int(("Add" if is_dropdown else "Set") in actions), "".join(hints))
        )
    box = ChoiceBox(choices)
    assert kind != "true_false_question" or box.texts == ["True", "False"]
    return box


def _parse_precision_answer(node):
    """Canvas imports the condition as an exact answer instead, unless these assertions hold."""
    texts = [node.findtext(path) for path in ("varequal", "and/vargt", "and/varlte")]
    assert all(re.sub("[0.]", "", text).endswith("5") for text in texts[1:])
    value, low, high = map(Decimal, texts)
    assert value - low == high - value
    assert (high - low).normalize().as_tuple().digits == (1,)
    return value, (value.adjusted() if value else -1) - (high - low).adjusted() + 1


class Seen(HTMLParser):
    """The content of rendered HTML. MathJax finds `formulas` in each text node, and in Canvas's equation images."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.tags, self.formulas, self.images = "", [], [], []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        attributes = dict(attributes)
        if attributes.get("class") == "equation_image":
            encoded_latex = re.fullmatch(r"/equation_images/([\w%]+)\?scale=1", attributes["src"])[1]
            assert unquote(unquote(encoded_latex)) == attributes["data-equation-content"]
            self.formulas.append(attributes["data-equation-content"].removeprefix("\\displaystyle "))
        elif tag == "img":
            self.images.append(attributes)

    def handle_data(self, data):
        formula = r"\\\((.*?)\\\)|\\\[(.*?)\\\]|\$\$(.*?)\$\$|`(.*?)`"
        self.formulas += ["".join(groups).strip() for groups in re.findall(formula, data)]
        self.text += re.sub(formula, "", data)


READERS = {"moodle": read_moodle, "canvas": read_canvas}
