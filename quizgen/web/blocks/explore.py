"""`/// explore`: controls for a model's parameters, with text and figures that update."""

import hashlib

from markupsafe import Markup

from quizgen.web.experiments.block_parser import parse_experiment, render_experiment_card
from quizgen.web.experiments.explore_states import render_states
from quizgen.web.font import collect_non_ascii
from quizgen.web.lesson_parser import Directive
from quizgen.web.page_context import PageContext


def render_block(block: Directive, page: PageContext) -> str:
    """Render the controls with the initial state, and add a file that contains every state."""
    html, states_json = page.get_or_compute(
        ["explore", block.body.text],
        lambda: render_states(parse_experiment(block, ["params"], ["model", "work", "options", "guess"]), page),
    )
    if "<math" in states_json:
        page.site.math_characters.update(collect_non_ascii(states_json))
    # The file name is a content hash, so that a browser never combines a new page with cached states.
    content_hash = hashlib.sha256(states_json.encode()).hexdigest()[:16]
    url = page.add_data(f"explore/{content_hash}", states_json.encode())
    return render_experiment_card(block, page, Markup(html), states=url)
