"""Invented papers, as JATS and as a dump."""

import json

USES = "We use the method of [{}] in all our experiments."


def work(title, year, author, doi=""):
    return {"title": title, "year": year, "author": author, "doi": doi}


OLD = work("Water storage in the peat bogs of northern Europe", 2004, "Jane Okafor", "10.1234/old")
MIDDLE = work("A survey of drought tolerance among arctic mosses", 2015, "Tom Roy")
NEW = work("How moss drinks in the far north of Sweden", 2020, "Kim Lind", "10.1234/new")
ABSENT = work("Remote sensing of wetlands from small aircraft", 2018, "Aki Tanaka")


def jats(folder, paper, cites):
    def name(work):
        return "<name><given-names>{}</given-names><surname>{}</surname></name>".format(
            *work["author"].split()
        )

    links = (f'<xref ref-type="bibr" rid="r{n}">{n}</xref>' for n in range(1, len(cites) + 1))
    entries = "".join(
        f'<ref id="r{n}"><element-citation>{name(work)}'
        f"<article-title>{work['title']}</article-title>"
        f'<year>{work["year"]}</year><pub-id pub-id-type="doi">{work["doi"]}</pub-id>'
        "</element-citation></ref>"
        for n, work in enumerate(cites, 1)
    )
    path = folder / f"{paper['year']}-{len(cites)}.xml"
    path.write_text(
        f'<article><front><article-meta><article-id pub-id-type="doi">{paper["doi"]}</article-id>'
        f"<title-group><article-title>{paper['title']}</article-title></title-group>"
        f"<contrib-group><contrib>{name(paper)}</contrib></contrib-group>"
        f"<pub-date><year>{paper['year']}</year></pub-date></article-meta></front>"
        f"<body><sec><title>Methods</title><p>{' '.join(map(USES.format, links))}</p></sec></body>"
        f"<back><ref-list>{entries}</ref-list></back></article>"
    )
    return path


def dump(folder, *papers, references=None):
    path = folder / "dump.json"
    rows = [
        {"_id": f"p{paper['year']}", **paper, "authors": [{"_id": paper["author"], "name": paper["author"]}]}
        | {"references": (references or {}).get(paper["year"], [])}
        for paper in papers
    ]
    path.write_text(json.dumps(rows))
    return path


def query(workspace, text):
    return [tuple(row.values()) for row in workspace.graph.run(text, {}, write=False)]
