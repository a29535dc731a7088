"""Builds, serves, tests or benchmarks the project, after installing what it needs into `.venv`. Needs only Python."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VENV_BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
CONDA_PREFIX = VENV / "conda"
SEARCH_PATH = os.pathsep.join([str(VENV_BIN), os.environ.get("PATH", ""), str(CONDA_PREFIX / "bin")])
TEST_EXTRAS = "[test,zensical]"
EXTRAS = {"site": "", "serve": "", "test": TEST_EXTRAS, "quick": TEST_EXTRAS, "benchmark": "[benchmark]"}
MIN_PYTHON = (3, 15)
FIREFOX_LIBRARIES = "libgtk-3-0t64 | libgtk-3-0, libasound2t64 | libasound2, libx11-xcb1"
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")


def run_program(program: str, *arguments: str, check: bool = True) -> bool:
    """Run `program` from `.venv` or PATH, and return whether it succeeded. With `check`, a failure ends this script."""
    command = [shutil.which(program, path=SEARCH_PATH) or program, *arguments]
    status = subprocess.call(command, cwd=ROOT, env={**os.environ, "PATH": SEARCH_PATH})
    if status and check:
        sys.exit(status)
    return status == 0


def install_package(extras: str) -> None:
    """Install quizgen with `extras` into `.venv`, unless the same requirements are installed already."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(requirements + extras.encode()).hexdigest()[:12]}"
    if stamp.exists():
        return
    version_check = f"import sys; sys.exit(sys.version_info < {MIN_PYTHON})"
    if not (shutil.which("pip", path=VENV_BIN) and run_program("python", "-c", version_check, check=False)):
        venv.create(VENV, clear=True, with_pip=True)
    print("Installing into .venv ...", flush=True)
    options = ("--quiet", "--disable-pip-version-check", "-c", "constraints.txt")
    run_program("python", "-m", "pip", "install", *options, "-e", f".{extras}")
    stamp.touch()


def install_chromium() -> None:
    """Install Playwright's Chromium if none is on PATH, or the system's package if that download fails."""
    if any(map(shutil.which, CHROMIUM_NAMES)):
        return
    can_use_apt = shutil.which("apt-get") is not None and os.geteuid() == 0
    if run_program("playwright", "install", *(["--with-deps"] if can_use_apt else []), "chromium", check=False):
        return
    if not can_use_apt:
        sys.exit("The tests need Chromium. Install it, so that `chromium` is on PATH, and run this again.")
    run_program("apt-get", "update", "-qq")
    run_program("apt-get", "install", "-qq", "--yes", "chromium")


def install_conda_packages(*names: str) -> bool:
    """Install `names` from conda-forge into `.venv`, and return whether micromamba is available and succeeded."""
    if not shutil.which("micromamba"):
        return False
    command = "install" if (CONDA_PREFIX / "conda-meta").exists() else "create"
    return run_program("micromamba", command, "-qy", "-p", str(CONDA_PREFIX), "-c", "conda-forge", *names, check=False)


def install_firefox() -> None:
    """Install Firefox and geckodriver from conda-forge, unless both are on PATH."""
    has_firefox = any(shutil.which(name, path=SEARCH_PATH) for name in ("firefox", "firefox-esr"))
    if has_firefox and shutil.which("geckodriver", path=SEARCH_PATH):
        return
    if not install_conda_packages("firefox", "geckodriver"):
        sys.exit("The tests need `firefox` and `geckodriver` on PATH. Install them, or micromamba, and run this again.")
    # conda-forge's Firefox links to the system's GTK, ALSA and X11 libraries.
    if not has_firefox and shutil.which("apt-get") and os.geteuid() == 0:
        run_program("apt-get", "update", "-qq", check=False)
        run_program("apt-get", "satisfy", "-qq", "--yes", FIREFOX_LIBRARIES, check=False)


def install_verapdf() -> None:
    """Install veraPDF from conda-forge if micromamba is available. Without veraPDF, pytest skips the PDF/UA-1 test."""
    if not shutil.which("verapdf", path=SEARCH_PATH):
        install_conda_packages("verapdf")


def run_tests(*pytest_arguments: str) -> None:
    """Run the linters, then pytest on every core."""
    run_program("ruff", "format", "--check", ".")
    run_program("ruff", "check", ".")
    run_program("mypy")
    run_program("lint-imports")
    run_program("pytest", "--numprocesses", "auto", "--dist", "loadfile", *pytest_arguments)


def main() -> None:
    """Run the task that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=EXTRAS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="passed on to the task")
    options = parser.parse_args()
    if sys.version_info < MIN_PYTHON:
        sys.exit("quizgen needs Python {}.{} or later, and this is {}.{}.".format(*MIN_PYTHON, *sys.version_info))
    install_package(EXTRAS[options.task])
    if options.task == "site":
        run_program("quizgen", "build", *options.arguments)
    elif options.task == "serve":
        run_program("mkdocs", "serve", *options.arguments)
    elif options.task == "benchmark":
        run_program("python", "-m", "benchmarks", *options.arguments)
    elif options.task == "quick":
        run_tests("-m", "not slow and not browser", *options.arguments)
    else:
        install_chromium()
        install_firefox()
        install_verapdf()
        run_tests(*options.arguments)


if __name__ == "__main__":
    main()
