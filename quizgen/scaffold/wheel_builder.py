"""Package the installed quizgen as a wheel, so that a course's workflow builds with its author's version."""

import base64
import hashlib
import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent.parent
_WHEEL_METADATA = "Wheel-Version: 1.0\nGenerator: quizgen\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel() -> tuple[str, bytes]:
    """Return the wheel's file name and its content."""
    installed = distribution("mkdocs-quizgen")
    stem = f"mkdocs_quizgen-{installed.version}"
    paths = sorted(path for path in _PACKAGE_DIRECTORY.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    files = {path.relative_to(_PACKAGE_DIRECTORY.parent).as_posix(): path.read_bytes() for path in paths}
    for name in ("METADATA", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL_METADATA.encode()
    record = "".join(f"{name},sha256={_compute_digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", buffer.getvalue()


def _compute_digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
