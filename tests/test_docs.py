"""The manual matches the product, and its commands run.

An `sh` or `python` block runs on the demo's corpus. A `text` block, and an example in a command's help,
gets stand-ins for a user's files. Blocks of any other language, such as `output`, are not run.
"""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from fieldrank.answers import queries
from fieldrank.ranking.methods import METHODS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"), key=lambda page: (page.stem == "server", page))]
REFERENCE = runpy.run_path(str(ROOT / "docs/reference.py"))
PAPERS = [
    {
        "_id": id,
        "title": title,
        "year": year,
        "venue": {"raw": venue},
        "authors": [{"name": f"Author {id[0].upper()}x", "org": place} for place in places],
        "references": ["b"],
    }
    for id, title, year, venue, *places in [
        ("a", "Membrane computing", 2018, "Vis", "University of Kappa", "University of Kappa North"),
        ("b", "Volume rendering", 2010, "InfoVis", "Alpha University"),
        ("c", "Treemaps", 2012, "SciVis", "Beta University"),
        ("d", "Timelines", 2016, "VAST", "Omega University"),
        ("dd", "Timelines", 2016, "Journal of Time", "Omega University"),
        ("e", "Virtual reality", 2020, "CHI", "University of Utah"),
    ]
]
OF_THE_TUTORIAL = {
    "_id": "f",
    "title": "Nested models",
    "year": 2011,
    "authors": [{"name": "Tamara Munzner", "org": "Georgia Institute of Technology"}],
    "references": ["b"],
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def sections(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("fieldrank ")]


def examples(context):
    return commands("\n".join(line.strip() for line in context.command.help.splitlines()))


def run(cli, arguments):
    if ">" in arguments:
        Path(arguments[-1]).write_text(cli(*arguments[:-2]).stdout)
    else:
        cli(*arguments)


def pages_with(*languages):
    found = [
        page
        for page in PAGES
        if any("fieldrank" in block for each in languages for block in blocks(page, each))
    ]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.stem)


def test_the_command_reference_is_current():
    assert REFERENCE["PAGE"].read_text() == REFERENCE["reference"](), "run python docs/reference.py"


def test_every_command_has_an_example():
    assert not [context.command_path for context in REFERENCE["contexts"]() if not examples(context)]


def test_every_method_and_query_is_described():
    for page, names in (("methods", METHODS), ("exploring", queries.queries())):
        assert not [name for name in names if f"`{name}`" not in (ROOT / f"docs/{page}.md").read_text()]


def test_every_page_is_listed_and_every_link_leads_somewhere():
    assert not [page for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()]
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, section in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists() and (not section or section in sections(target)), (page, file, section)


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
    exec("".join(blocks(page, "python")), {})


@pytest.fixture
def own_files(shared_data, tmp_path, monkeypatch):
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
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
    for name, text in {
        "retraction_watch.csv": "OriginalPaperDOI,RetractionNature\n10.1000/a,Retraction\n",
        "dois.txt": "10.1000/w1\n",
        "savedrecs.txt": "PT J\nAU Orme, A\nTI Slow waves\nCR Byre C, 1999, FILMS, V3, P12\nPY 2001\nER\n",
        "scopus.csv": 'Title,Year,References,EID\nWires,2002,"Byre C., Order, (1999)",2-s2.0-0000000001\n',
        "awards.csv": "id\nb\n",
        "labels.csv": "sentence,class\nWe use the parser of [1].,uses\nSee also [2].,related\n",
        "corrections.csv": "kind,action,name,to\norganization,rename,Omega University,Omega\n",
        "ror-data.zip": "id,name,aliases\nhttps://ror.org/0a,Omega University,\n",
        "dblp.v13.json.gz": json.dumps(PAPERS),
        "vis.v13.json.gz": json.dumps([*PAPERS[:-1], OF_THE_TUTORIAL]),
        "chi.v13.json.gz": json.dumps(PAPERS[-1:]),
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pages_with("text")
def test_the_examples_run_on_stand_ins_for_the_users_files(page, cli, own_files, openalex):
    cli("load", "dblp.v13.json.gz")
    for block in blocks(page, "text"):
        for arguments in commands(block):
            # test_snapshot.py runs those of its page, on one cluster for all its tests.
            if page.stem != "snapshot":
                run(cli, arguments)


def test_the_examples_in_the_help_run_unless_a_page_runs_them(cli, own_files):
    on_pages = [
        arguments
        for page in PAGES
        for block in blocks(page, "sh") + blocks(page, "text")
        for arguments in commands(block)
    ]
    cli("run", "dblp.v13.json.gz", "--method=influence", "--method=momentum", "--method=phocus")
    cli("field", "create", "membrane", "--keyword", "membrane")
    for context in sorted(REFERENCE["contexts"](), key=lambda context: context.command.name == "drop"):
        for arguments in examples(context):
            if arguments not in on_pages:
                run(cli, arguments)
                on_pages.append(arguments)
