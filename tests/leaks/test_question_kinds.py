"""The ledger also covers fixed questions, non-numeric parts, and sliders that restate a family's numbers."""

import shutil
from itertools import product
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PART_FAMILIES = Path(__file__).parents[1] / "data" / "part-families"
TOTAL_SLIDER = """# Slider

/// explore | Bags
```params
red = span(2, 8)
total = span(10, 16)
```
```model
chance = P(draw([1] * red + [0] * (total - red), 2) == [1, 1])
```
It is <<chance>>.
///
"""


@pytest.mark.parametrize("name", ["board-name", "parcel-weight", "wait-for-heads"])
def test_gallery_publishes_a_family_with_any_kind_of_part(course, name):
    shutil.copytree(PART_FAMILIES, course.directory / "families", dirs_exist_ok=True)
    course.write_file("docs/all.md", f"# All\n\n/// gallery\nfamilies: [{name}]\n///\n")
    course.build_site()
    assert list(course.directory.glob(f"site/**/families/{name}*"))
    course.make_papers(1)


def test_gallery_rejects_an_argument_that_it_would_ignore(course):
    course.write_file("docs/all.md", "# All\n\n/// gallery | two-marbles\n///\n")
    assert "families: [two-marbles]" in course.quizgen("build").err


def test_slider_over_a_total_excludes_the_questions_that_give_both_counts(course):
    course.write_file("docs/slider.md", TOTAL_SLIDER)
    answered_bags = {(red, total - red) for red, total in product(range(2, 9), range(10, 17))}
    assert not answered_bags & course.export_bank(75)
