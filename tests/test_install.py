"""The wheel, installed outside the checkout. It borrows its dependencies from this environment."""

import os
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("cypher", "etl", "fieldrank", "graphdb", "models")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.iterdir())


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel], check=True
    )
    [packages] = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])

    def run(*arguments, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
        command = [folder / "env/bin/fieldrank", *arguments]
        finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    return run


def test_every_file_of_the_packages_travels(wheel):
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    expected = {
        str(path.relative_to(ROOT)) for path in files if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
        assert sum(member.file_size for member in archive.infolist()) < 25_000_000


def test_the_installed_command_reports_and_reads_citations(installed, demo_workspace, shared_data, tmp_path):
    installed("--home", demo_workspace.home, "report", tmp_path / "a report.html")
    assert "Map of the field" in (tmp_path / "a report.html").read_text()
    assert "local_factor" in installed("citations", min(shared_data.glob("fulltext/pdf/*.pdf*")))


def test_the_shell_completes_commands_and_methods(installed):
    def completions(line):
        asked = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return installed(_FIELDRANK_COMPLETE="bash_complete", **asked).replace("plain,", "").split()

    assert completions("fieldrank ex") == ["explain", "export"]
    assert completions("fieldrank top papers --by g") == ["gcnpim", "gtnpim"]
