"""Moves the images of variants from their HTML into files, so that all variants share one copy."""

import re
from hashlib import sha256

from markupsafe import Markup

from quizgen.web.build_context import ASSETS_URL
from quizgen.web.page_context import PageContext

# Text cannot match either pattern, because its quotation marks are escaped.
_EMBEDDED_IMAGE = re.compile(r'src="data:image/(\w+)[^;"]*;base64,([^"]*)"')
_ASSETS_PLACEHOLDER = 'src="qg-assets/'
"""Stands for the URL of the assets, which depends on the page. pools.js replaces it in a fetched variant."""


def extract_images(html: str, images: dict[str, str]) -> str:
    """Replace each embedded image in `html` with a link, and add its Base64 data to `images` under its path."""

    def replace_image(match: re.Match[str]) -> str:
        path = f"images/{sha256(match[2].encode()).hexdigest()[:12]}.{match[1]}"
        images[path] = match[2]
        return f'{_ASSETS_PLACEHOLDER}{path}"'

    return _EMBEDDED_IMAGE.sub(replace_image, html)


def resolve_images(html: str, page: PageContext) -> Markup:
    """Make the links that `extract_images` wrote relative to `page`."""
    return Markup(html.replace(_ASSETS_PLACEHOLDER, f'src="{page.get_relative_url(ASSETS_URL)}/'))
