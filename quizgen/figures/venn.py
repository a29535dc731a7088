"""Venn diagrams of two events."""

from quizgen.core.catalogues import mark_message, translate_text
from quizgen.core.errors import QuizgenError
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.svg_builder import (
    LINE_HEIGHT,
    WIDTH,
    SvgBuilder,
    make_circle_path,
    make_polyline_path,
    make_rectangle_path,
    wrap_text,
)
from quizgen.figures.validation import (
    STYLES,
    make_number_formatter,
    normalize_selection,
    require_choice,
    require_drawable_number,
    require_item_count,
    validate_label,
    validate_label_pair,
)
from quizgen.language.values import NUMBER_TYPES, Value

_REGIONS = ("left", "both", "right", "neither")
_EMPTY_REGIONS = {"overlap": None, "apart": "both", "inside": "left"}
_SUMMARIES = {
    "overlap": mark_message("A Venn diagram in which {left} overlaps {right}."),
    "apart": mark_message("A Venn diagram in which {left} lies apart from {right}."),
    "inside": mark_message("A Venn diagram in which {left} lies inside {right}."),
}
_LABEL_WIDTH = 66


def make_venn_diagram(
    labels: Value = ("A", "B"),
    values: Value = None,
    shade: Value = (),
    layout: Value = "overlap",
    style: Value = "auto",
) -> Figure:
    """Return the diagram whose `values` are for the left event only, both, the right event only, and neither."""
    names = validate_label_pair(labels, "`labels`")
    shaded = {require_choice(region, "A region", _REGIONS) for region in normalize_selection(shade)}
    require_choice(style, "`show`", STYLES)
    given = (
        ("",) * 4
        if values is None
        else require_item_count(values, "`values`, for left, both, right and neither,", 4, 4)
    )
    contents = dict(zip(_REGIONS, given, strict=True))
    for region, value in contents.items():
        if type(value) not in NUMBER_TYPES:
            contents[region] = validate_label(value)
            continue
        contents[region] = require_drawable_number(value, "The value of a region")
        if contents[region] < 0:
            raise QuizgenError(f"The region `{region}` cannot hold a negative amount.")
    if (empty := _EMPTY_REGIONS[require_choice(layout, "`layout`", _EMPTY_REGIONS)]) and contents.pop(empty):
        raise QuizgenError(f"The layout `{layout}` has no region `{empty}`, so its value must be 0.")

    def render_image() -> SvgImage:
        svg = SvgBuilder()
        svg.numbers += [value for value in contents.values() if type(value) is not str]
        format_number = make_number_formatter(style, svg.numbers)
        texts = {region: value if type(value) is str else format_number(value) for region, value in contents.items()}
        return _render_image(svg, names, texts, shaded, layout)

    return Figure(render_image)


def _render_image(
    svg: SvgBuilder, names: tuple[str, str], texts: dict[str, str], shaded: set[str], layout: str
) -> SvgImage:
    top = 8 + LINE_HEIGHT * max(len(wrap_text(name, 144 / 1.06)) for name in names)
    y = top + 88
    if layout == "overlap":
        left, right = make_circle_path(115, y, 75), make_circle_path(205, y, 75)
        upper = make_polyline_path((160, y - 60))
        outlines = {
            "left": f"{upper}a75 75 0 1 0 0 120a75 75 0 0 1 0-120z",
            "both": f"{upper}a75 75 0 0 1 0 120a75 75 0 0 1 0-120z",
            "right": f"{upper}a75 75 0 1 1 0 120a75 75 0 0 0 0-120z",
        }
        centres, leader_ends = {"left": 85, "both": 160, "right": 235}, ((94, y - 72), (226, y - 72))
    elif layout == "apart":
        left, right = make_circle_path(84, y, 66), make_circle_path(236, y, 66)
        outlines, centres = {"left": left, "right": right}, {"left": 84, "right": 236}
        leader_ends = ((84, y - 66), (236, y - 66))
    else:
        left, right = make_circle_path(130, y, 39), make_circle_path(160, y, 78)
        outlines, centres = {"both": left, "right": right + left}, {"both": 130, "right": 203}
        leader_ends = ((115, y - 36), (190, y - 72))
    below = LINE_HEIGHT * len(wrap_text(texts["neither"], 290))
    frame = make_rectangle_path(2, top, WIDTH - 4, 170 + below)
    outlines["neither"] = frame + "".join(outlines.values())
    for region, outline in outlines.items():
        if region in shaded:
            svg.add_element("path", d=outline, fill="probability", fill_opacity=0.28, fill_rule="evenodd")
    svg.draw_line(frame, opacity=0.45)
    svg.draw_line(left + right, "state", 2)
    for name, x, leader_end in zip(names, (82, 238), leader_ends, strict=True):
        svg.draw_paragraph(
            x, top - 6 - LINE_HEIGHT * len(wrap_text(name, 144 / 1.06)), name, 144, colour="state", bold=True
        )
        svg.draw_line(make_polyline_path((x, top - 4), leader_end), "state")
    for region, x in centres.items():
        label_width = _LABEL_WIDTH - 8 if region == "both" else _LABEL_WIDTH
        size = 13 if len(texts[region]) < 9 else 11
        svg.draw_paragraph(
            x,
            y - LINE_HEIGHT * len(wrap_text(texts[region], label_width, size)) / 2,
            texts[region],
            label_width,
            size=size,
        )
    svg.draw_paragraph(WIDTH - 12, top + 164, texts["neither"], 290, "end")

    region_names = {
        "left": translate_text("Only {name}", name=names[0]),
        "both": translate_text("Both"),
        "right": translate_text("Only {name}", name=names[1]),
        "neither": translate_text("Neither"),
    }
    sentences = [
        f"{region_names[region]}: {', '.join(details)}."
        for region, text in texts.items()
        if (details := [text] * bool(text) + [translate_text("shaded")] * (region in shaded))
    ]
    summary = translate_text(_SUMMARIES[layout], left=names[0], right=names[1])
    return svg.build_image(top + 170 + below, " ".join([summary, *sentences]))
