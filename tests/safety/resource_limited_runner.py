"""Check inputs on both sides of a limit, in a subprocess with a memory limit and a timeout."""

import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from quizgen.core.errors import QuizgenError

_MAX_MEMORY_BYTES, _TIMEOUT_SECONDS = 2**30, 120


class Limit(NamedTuple):
    """`read` takes the path of an input. The inputs are built on demand, since some are large."""

    expected_message: str
    read: Any
    build_valid_inputs: Any
    build_invalid_inputs: Any


def check_limit_in_subprocess(module, name, directory):
    """Check `LIMITS[name]` of `module` in a subprocess."""
    program = f"from tests.safety.resource_limited_runner import check_limit; from {module} import LIMITS; "
    program += f"check_limit(LIMITS[{name!r}], {str(directory)!r})"
    root = Path(__file__).parents[2]
    process = subprocess.run(
        [sys.executable, "-c", program], cwd=root, capture_output=True, encoding="utf-8", timeout=_TIMEOUT_SECONDS
    )
    assert process.returncode == 0, process.stderr[-1500:]


def check_limit(limit, directory):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))

    def get_error_message(content):
        path = Path(directory, "input.md")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        try:
            limit.read(path)
        except QuizgenError as error:
            return error.message
        return ""

    for index, content in enumerate(limit.build_valid_inputs()):
        message = get_error_message(content)
        assert not message, f"Input {index} within the limit was refused: {message}"
    for index, content in enumerate(limit.build_invalid_inputs()):
        message = get_error_message(content)
        assert limit.expected_message in message, f"Input {index} past the limit: {message or 'accepted'}"
