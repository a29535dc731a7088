"""Every example in the manual runs.

A page runs from top to bottom in a new course directory. A fence with a file's name as its title is saved there,
and each line of an `sh` fence is run. A `text` fence titled Output or Error holds lines that the last command printed.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from quizgen.core.errors import SourceText
from quizgen.core.file_io import read_source
from quizgen.document.code_blocks import find_code_blocks
from quizgen.document.nodes import render_plain_text
from quizgen.templates.template_compiler import NameScope
from quizgen.templates.text_template import TextTemplate

MANUAL = Path(__file__).parents[2] / "docs" / "manual"


def iter_code_blocks(page):
    for block in find_code_blocks(read_source(page)):
        title = re.search(r'title="(.*?)"', block.info or "")
        yield (block.info or "").partition(" ")[0], title and title[1], block.body.text


PAGES = [page for page in sorted(MANUAL.glob("*.md")) if any(kind == "sh" for kind, *_ in iter_code_blocks(page))]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page_commands_run_in_order(page, quizgen, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quizgen("init", ".")
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    blocks = list(iter_code_blocks(page))
    output = ""
    for (kind, title, text), (_, next_title, _) in zip(blocks, [*blocks[1:], (None, None, None)], strict=True):
        if title in ("Output", "Error"):
            for line in text.splitlines():
                assert line.strip() in output.replace("\\", "/")
        elif title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        elif kind == "sh":
            for program, *arguments in filter(None, (shlex.split(line, comments=True) for line in text.splitlines())):
                if program == "cd":
                    monkeypatch.chdir(*arguments)
                    continue
                assert program in ("quizgen", "mkdocs")
                status, out, err = quizgen(*arguments) if program == "quizgen" else run_mkdocs(arguments)
                output = out + err
                assert status == (1 if next_title == "Error" else 0), output


def run_mkdocs(arguments):
    process = subprocess.run([sys.executable, "-m", "mkdocs", *arguments], capture_output=True, encoding="utf-8")
    return process.returncode, process.stdout, process.stderr


@pytest.mark.slow
def test_python_examples_run_as_script_without_main_guard(quizgen, tmp_path):
    quizgen("init", tmp_path)
    examples = [text for kind, _, text in iter_code_blocks(MANUAL / "api.md") if kind == "python"]
    (tmp_path / "script.py").write_text("\n".join(examples), encoding="utf-8")
    process = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (process.returncode, process.stderr) == (0, "")
    assert all((tmp_path / name).is_file() for name in ("exams/quiz-1/marks.csv", "bank.xml"))


def test_interpolation_table_matches_rendered_output():
    rows = re.findall(r"^\| `(<<.*>>)` \| (.*) \|$", read_source(MANUAL / "families.md").text, re.MULTILINE)
    assert len(rows) > 10
    for interpolation, expected in rows:
        nodes = TextTemplate(SourceText(interpolation, "page"), NameScope(()), "solution").render_nodes({})
        assert render_plain_text(nodes).replace("\xa0", " ") == expected
