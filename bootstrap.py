"""Sets up `.venv` in a clone, and then runs Fieldrank, its tests or its checks. Needs only Python.

python3 bootstrap.py demo     any fieldrank command
python3 bootstrap.py test     pytest, with any further arguments
python3 bootstrap.py check    ruff, mypy and import-linter

This file keeps to the syntax of Python 3.6, so that an old Python gets as far as a message.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / "bin"
CHECKS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])
OLDEST_PYTHON = (3, 8)
"""The first for which py-rattler has wheels."""
RATTLER = ("--only-binary=:all:", "--disable-pip-version-check", "py-rattler<0.31")
INSTALL_PYTHON = """
import asyncio, os, sys, rattler
async def install():
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python=3.11"], virtual_packages=machine)
    await rattler.install(packages, sys.argv[1], show_progress=False)
asyncio.run(install())
os._exit(0)  # rattler's threads can crash an interpreter that shuts down in order.
"""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def set_up_with(*command: object) -> None:
    if subprocess.call([str(part) for part in command], stdout=sys.stderr, cwd=ROOT):
        sys.exit("The set-up failed for the reason above. Mend that and run the command again.")


def python() -> str:
    """Python 3.11, the last for which DGL has wheels."""
    own, installer = ROOT / ".python", ROOT / ".python-installer"
    if installer.exists():
        # The last download was interrupted.
        shutil.rmtree(own, ignore_errors=True)
    probe = "import sys, ensurepip; sys.exit(sys.version_info[:2] != (3, 11))"
    for candidate in filter(None, map(shutil.which, (sys.executable, "python3.11", str(own / "bin/python")))):
        if subprocess.call([candidate, "-c", probe], stderr=subprocess.DEVNULL) == 0:
            return candidate
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("This Python is too old to download Python 3.11. Run bootstrap.py with Python 3.8 or later.")
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python cannot make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    say("Fieldrank needs Python 3.11. Downloading it from conda-forge ...")
    set_up_with(sys.executable, "-m", "venv", "--clear", installer)
    set_up_with(installer / "bin/python", "-m", "pip", "install", "--quiet", *RATTLER)
    set_up_with(installer / "bin/python", "-c", INSTALL_PYTHON, own)
    shutil.rmtree(installer)
    return str(own / "bin/python")


def set_up(extra: str) -> None:
    """Installs the project, again only when its dependencies have changed."""
    wanted = hashlib.sha256(
        b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    )
    stamp = ENVIRONMENT / f"installed{extra}"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    if not (PROGRAMS / "pip").exists():
        set_up_with(python(), "-m", "venv", ENVIRONMENT)
    say("Installing Fieldrank and its dependencies into .venv, once (a few minutes) ...")
    set_up_with(
        PROGRAMS / "python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", f".{extra}"
    )
    stamp.write_text(wanted.hexdigest())
    say("Installed. After `source .venv/bin/activate`, the command is `fieldrank`.")


def main(*arguments: str) -> int:
    if os.name == "nt":
        sys.exit("Fieldrank runs on Linux and macOS. On Windows, use WSL.")
    command = arguments[0] if arguments else None
    set_up("[test]" if command in ("test", "check") else "")
    if command == "check":
        return max(subprocess.call([str(PROGRAMS / name), *rest], cwd=ROOT) for name, *rest in CHECKS)
    if command == "test":
        return subprocess.call([str(PROGRAMS / "pytest"), *arguments[1:]], cwd=ROOT)
    return os.execv(PROGRAMS / "fieldrank", ["fieldrank", *arguments])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
