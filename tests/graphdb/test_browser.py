"""Neo4j Browser, in Chromium."""

import json
import re
import urllib.request
from itertools import pairwise

import lxml.html
from playwright.sync_api import expect

from fieldrank.answers import queries
from fieldrank.graphdb import browser

expect.set_options(timeout=60_000)


def sign_in(page, address, workspace):
    page.set_default_timeout(60_000)
    page.goto(address)
    page.fill("[data-testid=password]", workspace.address().password)
    page.click("[data-testid=connect]")
    expect(page.get_by_role("heading", name="Fieldrank")).to_be_visible()
    return page


def turn_to(page, title):
    guide = page.locator("[data-testid=frame]", has=page.locator("pre.runnable"))
    expect(guide).to_be_visible()
    while not guide.get_by_role("heading", name=title).is_visible():
        guide.locator("[data-testid=nextSlide]").first.click()
    return guide


def play(page):
    """Runs what the editor holds, and gives the frame of its result."""
    frames = page.locator("[data-testid=frame]")
    before = frames.count()
    page.click("[data-testid=editor-Run]")
    expect(frames).to_have_count(before + 1)
    return frames.first


def paste(page, text):
    page.click("#monaco-main-editor")
    page.evaluate(
        """text => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        text,
    )
    return play(page)


def close(frame):
    frame.locator("[title=Close]").first.click()


PAPERS = {
    "front": {"title": "Table of Contents"},
    "a": {"title": "Graphs of gulls", "references": ["front"], "authors": [{"name": "Author Gull"}]},
    "b": {"title": "Graphs of terns", "references": ["front", "a"]},
    "c": {"title": "Graphs of auks", "references": ["front", "a"]},
    "d": {"title": "Tides", "references": ["front", "e"]},
    "e": {"title": "Moons", "references": ["front"]},
}


def rows(workspace, query, **given):
    return workspace.graph.run(query, given, write=False)


def test_the_guide_follows_rankings_and_a_chosen_caption_outlasts_a_reload(page, cli, workspace, dump):
    cli("load", dump(PAPERS))
    sign_in(page, cli("browse", "--no-open").stdout.strip(), workspace)
    page.locator("pre.runnable", has_text="Some papers").click()
    frame = play(page)
    expect(frame.locator("g.node", has_text=re.compile(r"^\s*Gull\s*2000$"))).to_be_visible()
    assert frame.locator("g.node circle.b-outline").first.get_attribute("fill") == "#2f6fb0"
    frame.locator("[data-testid=property-details-overview-node-label-Paper]").click()
    page.get_by_text("year", exact=True).last.click()
    page.wait_for_function("localStorage['neo4j.grass'].includes('{year}')")

    cli("field", "create", "graphs", "--keyword=graph", "--exact")
    cli("rank", "--field=graphs", "--method=phocus", "--method=citations")
    page.reload()
    guide = turn_to(page, "The field graphs")
    guide.locator("pre.runnable", has_text="forty leading").click()
    expect((frame := play(page)).locator("g.node")).to_have_text([re.compile(r"^\s*2000$")] * 3)
    close(frame)
    guide.locator("a", has_text="citations").click()
    expect(frame := page.locator("[data-testid=frame]").first).to_contain_text("graphs__citations")
    expect(frame).to_contain_text("Graphs of gulls")
    expect(frame).not_to_contain_text("Moons")

    # Browser sends numbers as floats, which the library's queries must take.
    parameters, text = cli("query", "citers", "--show", "--field=graphs", "--param=paper=a").stdout.split(
        "\n", 1
    )
    expect(paste(page, parameters)).to_contain_text("Successfully set your parameters")
    expect(paste(page, text)).to_contain_text("Graphs of terns")
    assert not page.outside


def test_no_unlisted_paper_leads_in_the_guide_and_every_reference_shows(cli, workspace, dump):
    cli("run", dump(PAPERS), "--method=citations")
    for name in ("leaders", "map", "people", "citers"):
        found = str(rows(workspace, browser.query(name, "citations")))
        assert "Graphs of gulls" in found, name
        assert "Table of Contents" not in found, name
    assert "Table of Contents" in str(rows(workspace, browser.query("references", "citations")))
    [found] = rows(workspace, browser.query("title").replace("WITH ''", "WITH 'TERN graph'"))
    assert found["title"] == "Graphs of terns"
    reading = "MATCH ({id: 'b'})-[c:CITES]->({id: 'a'}) SET c.citation_class = 2, c.sentences = ['So.']"
    workspace.graph.run(reading, {}, write=True)
    [found] = rows(workspace, browser.query("sentences"))
    assert (found["class"], found["sentence"]) == ("uses", "So.")


def test_every_query_of_the_guide_answers_and_the_main_path_is_that_of_history(
    demo_workspace, demo_cli, demo_field
):
    address = demo_cli("browse", "--no-open").stdout.strip()
    guide = browser.opening_commands(address.split("/browser")[0], demo_workspace.server.folder).split()[1]
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(guide) as answer:
        texts = lxml.html.parse(answer).xpath("//pre/text()")
    assert len(texts) >= 6 + 2 * 8
    for text in texts:
        assert rows(demo_workspace, text) or "citation_class" in text, text
    for field in (None, demo_field):
        history = demo_cli.rows("history", "--all", *["--field", field] * bool(field))
        steps = [
            row["id"] for row in sorted((row for row in history if row["step"]), key=lambda row: row["step"])
        ]
        path = browser.query("main_path", field=field).replace("older, citation, newer", "older.id, newer.id")
        assert [tuple(row.values()) for row in rows(demo_workspace, path)] == list(pairwise(steps))


def test_library_queries_take_numbers_as_browser_sends_them(demo_workspace, demo_cli):
    leader = demo_cli.rows("top", "--by", "phocus")[0]
    values = {"paper": leader["id"], "from": leader["id"], "to": "generated-0399"}
    values |= {"author": leader["authors"][0]} | dict.fromkeys(
        ("organization", "organizations"), "University of Kappa"
    )
    for name, query in queries.queries().items():
        given = {each.name: values[each.name] for each in query.parameters if not each.default}
        line, text = queries.for_browser(demo_workspace, name, given).split("\n", 1)
        parameters = json.loads(line.removeprefix(":params "), parse_int=float)
        assert len(rows(demo_workspace, text, **parameters)) == len(
            queries.run(demo_workspace, name, given).rows
        )
