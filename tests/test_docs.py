"""The manual matches the product, and its commands run.

An `sh` or `python` block runs on the demo's corpus. A `text` block gets stand-ins for a user's files.
"""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import click
import pytest

from fieldrank import library
from fieldrank.cli import cli as application
from fieldrank.methods import METHODS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"), key=lambda page: (page.stem == "server", page))]
REFERENCE = runpy.run_path(str(ROOT / "docs/reference.py"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("fieldrank ")]


def run(cli, arguments):
    if ">" in arguments:
        Path(arguments[-1]).write_text(cli(*arguments[:-2]).stdout)
    else:
        cli(*arguments)


def parse(arguments):
    """Raises where a command or an option does not exist."""
    command = application
    while isinstance(command, click.Group) and arguments:
        if arguments[0] in command.commands:
            command, arguments = command.commands[arguments[0]], arguments[1:]
        elif "all" in command.commands:
            command = command.commands["all"]
        else:
            break
    _, left, _ = command.make_parser(click.Context(command)).parse_args(list(arguments))
    assert not left


def pages_with(*languages):
    found = [
        page
        for page in PAGES
        if any("fieldrank" in block for each in languages for block in blocks(page, each))
    ]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.stem)


def test_the_command_reference_is_current():
    assert REFERENCE["PAGE"].read_text() == REFERENCE["reference"](), "run python docs/reference.py"


def test_every_command_has_an_example_that_parses():
    for context in REFERENCE["contexts"]():
        examples = commands("\n".join(line.strip() for line in context.command.help.splitlines()))
        assert examples, context.command_path
        for example in examples:
            parse(example)


def test_every_method_and_query_is_described():
    for page, names in (("methods", METHODS), ("exploring", library.queries())):
        assert not [name for name in names if f"`{name}`" not in (ROOT / f"docs/{page}.md").read_text()]


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert not [page for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()]
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#:]+)[#)]", page.read_text())]
    assert not [link for page, link in links if not (page.parent / link).exists()]


@pytest.fixture(scope="module")
def manual(new_workspace, demo_workspace, cli_for, tmp_path_factory):
    """A copy of the demo's database, which the pages may change."""
    backup, workspace = tmp_path_factory.mktemp("backup") / "demo.zip", new_workspace()
    demo_workspace.disconnect()
    cli_for(demo_workspace)("db", "backup", backup)
    cli_for(workspace)("db", "restore", backup)
    return workspace


@pages_with("sh", "python")
def test_the_examples_run_on_the_demo(page, manual, cli_for, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDRANK_HOME", str(manual.home))
    for block in blocks(page, "sh"):
        for arguments in commands(block):
            run(cli_for(manual), arguments)
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.fixture
def own_files(shared_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pdfs = sorted(shared_data.glob("fulltext/pdf/*.pdf"))
    for name, source in {
        "dblpv13.json.gz": "formats/v13-head.json",
        "newer.json": "formats/v14.json",
        "openalex-works.jsonl": "formats/openalex-work-2025.json",
        "s2/papers/0": "formats/s2-papers.jsonl",
        "s2/citations/0": "formats/s2-citations.jsonl",
        "paper.pdf": pdfs[0],
        "thesis.pdf": pdfs[1],
        "papers/a.xml.gz": "fulltext/elife/elife00367.xml.gz",
        "papers/b.xml.gz": "fulltext/elife/elife00013.xml.gz",
        "scan.txt": "fulltext/elife/elife00013.xml.gz",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(shared_data / source, name)
    Path("retraction_watch.csv").write_text("OriginalPaperDOI,RetractionNature\n10.1000/a,Retraction\n")
    Path("awards.csv").write_text("id\nb\n")
    Path("labels.csv").write_text("sentence,class\nWe use the parser of [1].,uses\nSee also [2].,related\n")


@pages_with("text")
def test_the_examples_run_on_stand_ins_for_the_users_files(page, cli, dump, own_files, openalex):
    """Commands that remake the published figures or models take many minutes, so they are only parsed."""
    places = ["Kappa Institute", "Kappa Institute North", "Omega University"]
    cli(
        "load",
        dump(
            {
                id: {"authors": [{"name": "Author Ex", "org": place}], "references": ["b"]}
                for id, place in zip("abc", places, strict=True)
            }
        ),
    )
    for block in blocks(page, "text"):
        for arguments in commands(block):
            parse(arguments[: arguments.index(">")] if ">" in arguments else arguments)
            if "../shared" not in block:
                run(cli, arguments)
