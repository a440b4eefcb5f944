"""The report: its figures beside the commands', and its readers' journeys in Chromium."""

import base64
import gzip
import json
import re

import numpy as np
import pypdfium2
import pytest
from lxml import etree
from playwright.sync_api import expect

from fieldrank.report import credited, papers
from fieldrank.report.field_map import packed
from fieldrank.report.standing import spans

KAPPA = "University of Kappa"


def data_of(path):
    return json.loads(gzip.decompress(base64.b64decode(re.search('PACKED = "(.*)"', path.read_text())[1])))


def opened(page, path, place=""):
    page.goto(path.as_uri() + place)
    expect(page.locator("#search")).to_be_enabled()
    return page


def names(page, table):
    return page.locator(f"[data-table={table}]:visible td.main > a").all_inner_texts()


@pytest.fixture(scope="module")
def report(demo_cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    demo_cli("evaluate", "robustness", "--method", "kshell", "--runs", "2")
    demo_cli("report", path, "--organization", KAPPA, "--rival", "Omega")
    return path


@pytest.fixture
def phone(chromium):
    with chromium.new_context(
        viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True
    ) as context:
        yield context.new_page()


@pytest.mark.parametrize(
    "options",
    [[], ["--field", "p-systems", "--years", "2005:2015"], ["--field", "p-systems", "--by", "pagerank"]],
)
def test_each_figure_is_that_of_the_commands(demo_cli, demo_field, tmp_path, options):
    demo_cli("report", tmp_path / "r.html", "--organization", KAPPA, *options)
    data = data_of(tmp_path / "r.html")
    for kind, name in (("papers", "title"), ("authors", "name"), ("organizations", "name")):
        top, own = demo_cli.rows("top", kind, "-n", "100", *options), data[kind]
        assert [(row[name], row["rank"], row.get("rank_range")) for row in top] == [
            (row[name], row["rank"], row.get("range")) for row in own[: len(top)]
        ]
        assert [row["score"] for row in top] == pytest.approx(
            [row["score"] for row in own[: len(top)]], abs=1e-5
        )

    first, paper = demo_cli.rows("top", *options)[0], data["papers"][0]
    assert paper["citations"] == first["citations" if "--by" in options else "corpus_citations"]
    without_years = options[:2] if "--years" in options else options
    parts = [
        row for row in demo_cli.rows("explain", first["id"], "--all", *without_years) if row.get("evidence")
    ]
    shown = [each["part"] for each in paper["citers"] if each["part"]]
    assert sorted(shown) == pytest.approx(
        sorted(filter(None, (row["contribution"] for row in parts))), abs=6e-4
    )

    [compared] = demo_cli.rows("compare", "organizations", KAPPA, *options)
    assert [compared] == [
        {name: row[name] for name in compared} for row in data["comparison"]["rows"] if row["name"] == KAPPA
    ]
    people = demo_cli.rows("top", "authors", "--all", "--organization", KAPPA, *options)
    assert [data["authors"][row["author"]]["name"] for row in data["subject"]["people"] if row["here"]] == [
        row["name"] for row in people if row["status"].startswith("active")
    ]


def test_a_reader_finds_a_colleague_by_keyboard_and_goes_back(page, report, demo_cli):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    authors = demo_cli.rows("top", "authors", "--all")
    colleague = next(row for row in reversed(authors) if row["papers"] > 2)
    opened(page, report)
    expect(page.locator("#summary")).to_contain_text("How to read a score")
    expect(page.locator("#summary .lede")).to_contain_text("ranks 400 papers, published from 2000 to 2024")
    assert page.locator("#methods img").first.evaluate("picture => picture.naturalWidth") > 0

    page.keyboard.press("/")
    page.keyboard.type(colleague["name"].upper())
    found = names(page, "found-papers")
    assert len(found) >= colleague["papers"]
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h1")).to_have_text(colleague["name"])
    expect(page.locator("[data-table=works] .extent")).to_contain_text(f"{colleague['papers']} papers")
    page.go_back()
    expect(page.locator("#search")).to_have_value(colleague["name"].upper())
    assert names(page, "found-papers") == found
    page.reload()
    expect(page.locator("[data-table=found-papers]")).to_be_visible()
    assert names(page, "found-papers") == found

    page.fill("#search", "UK")
    assert KAPPA in names(page, "found-organizations")
    page.go_back()
    expect(page.locator("#summary")).to_be_visible()
    assert {url.partition("#")[0] for url in requests if not url.startswith("data:")} == {report.as_uri()}
    assert not page.errors


def test_a_paper_opens_to_parts_that_add_up_and_back_returns_to_the_row(page, report, demo_cli):
    top = demo_cli.rows("top", "--all")
    table = opened(page, report).locator("[data-table=papers]")
    assert names(page, "papers") == [row["title"] for row in top[:10]]
    table.get_by_role("button", name="Citations", exact=True).click()
    table.get_by_role("button", name="Show 40 more").click()
    rows = names(page, "papers")
    assert rows[0] == max(top, key=lambda row: row["citations"])["title"]

    link = table.locator("td.main > a").nth(30)
    link.click()
    expect(page.locator("#detail h1")).to_have_text(rows[30])
    score = float(page.locator(".tiles dd").first.inner_text())
    parts = page.locator("[data-table=citers] tbody td:last-child").all_inner_texts()
    assert sum(map(float, parts)) == pytest.approx(score, abs=0.006)
    weight, bar = map(float, page.locator(".workings td:nth-child(2)").all_inner_texts()[2:4])
    assert weight / bar == pytest.approx(score, rel=0.05)
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    assert names(page, "papers") == rows
    assert not page.errors


def test_the_map_works_by_keyboard_and_each_chart_saves_as_svg(page, report, demo_cli):
    top = demo_cli.rows("top")
    opened(page, report).get_by_role("checkbox").uncheck()
    page.locator(".map").focus()
    for key in ("ArrowRight", "ArrowRight", "+"):
        page.keyboard.press(key)
    expect(page.locator(".card a")).to_have_text(top[1]["title"])
    page.keyboard.press("Enter")
    expect(page.locator("#detail h1")).to_have_text(top[1]["title"])
    page.go_back()
    page.get_by_label("Find on the map").fill(top[7]["title"])
    expect(page.locator(".card a")).to_have_text(top[7]["title"])

    buttons = page.locator("#home figcaption button").all()
    assert len(buttons) == 4
    for button in buttons:
        with page.expect_download() as saved:
            button.click()
        picture = etree.parse(saved.value.path())
        assert picture.getroot().tag == "{http://www.w3.org/2000/svg}svg"
        assert len(picture.findall(".//{*}circle")) > 3
        assert button.get_attribute("aria-label").endswith(picture.findtext("{*}text"))
    assert not page.errors


def test_a_phone_cuts_nothing_off_and_takes_taps_and_a_pinch(phone, report, demo_cli):
    cut = """[...document.querySelectorAll('main:not([hidden]) :is(td, th, p, text)')]
        .filter(each => each.getBoundingClientRect().right > 391).map(each => each.textContent)"""
    for place in ("#paper/0", "#author/0", "#organization/0", "#topic/0", "#search/a", "#topics"):
        opened(phone, report, place)
        assert (phone.evaluate("document.documentElement.scrollWidth"), phone.evaluate(cut)) == (390, [])
    expect(phone.locator("[data-table=papers] tbody tr").first).to_contain_text(
        "Citations:", use_inner_text=True
    )

    leader = phone.locator(".map svg > g:first-child > circle").last
    leader.scroll_into_view_if_needed()
    before = leader.bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    phone.touchscreen.tap(x, y)
    expect(phone.locator(".card a")).to_have_text(title := demo_cli.rows("top")[0]["title"])
    touch = phone.context.new_cdp_session(phone)
    for type, apart in (("touchStart", 10), ("touchMove", 20), ("touchMove", 40), ("touchEnd", 0)):
        points = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1) if apart]
        touch.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": points})
    assert leader.bounding_box()["width"] > 2 * before["width"]
    phone.locator(".card a").tap()
    expect(phone.locator("#detail h1")).to_have_text(title)


def test_print_keeps_headings_and_says_what_a_table_leaves_out(page, report):
    opened(page, report, "#search/a").get_by_role("button", name=re.compile("Show .* more")).last.click()
    extent = page.locator("[data-table=found-papers] [role=status]").inner_text()
    assert re.fullmatch(r"100 of \d+ papers that match", extent)
    sheets = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    texts = [sheet.get_textpage().get_text_range() for sheet in sheets]
    assert sheets[0].get_size() == pytest.approx((595, 842), abs=1)
    assert len(texts) > 2
    assert all("Score" in text for text in texts[:-1])
    assert extent in "".join(texts)


def test_a_large_corpus_says_what_is_left_out(page, demo_cli, tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "ALL_RECORDS_UP_TO", 0)
    monkeypatch.setattr(papers, "LEADERS", 5)
    monkeypatch.setattr("fieldrank.report.field_map._ALWAYS_DRAWN", 5)
    monkeypatch.setattr("fieldrank.report.field_map.DOTS", 5)
    monkeypatch.setattr(papers, "_EXPLAINED", 1)
    monkeypatch.setattr(papers, "_MAIN_PAPERS", 1)
    monkeypatch.setitem(credited.MOST, "authors", 20)
    demo_cli("report", tmp_path / "r.html", "--by", "citations")
    top = {row["name"]: row for row in demo_cli.rows("top", "authors", "--all", "--by", "citations")}
    held = data_of(tmp_path / "r.html")["authors"]
    assert 20 < len(held) < len(top)
    assert [row["name"] for row in held[:10]] == list(top)[:10]
    opened(page, tmp_path / "r.html", "#search/nobody")
    expect(page.locator("#detail")).to_contain_text(f"holds {len(held)} of the {len(top)} authors")
    opened(page, tmp_path / "r.html", "#author/0")
    expect(page.locator("#detail")).to_contain_text(
        re.compile(rf"holds \d+ of the {held[0]['papers']} papers")
    )
    assert not page.errors


@pytest.mark.parametrize("count", [1, 12])
def test_text_stays_text(page, cli, dump, tmp_path, count):
    text = '</script></title><img src=x onerror="document.title=1"> `${1}` {{ 7 * 7 }}'
    paper = {"authors": [{"_id": "x", "name": text}], "references": ["p0"]}
    cli("load", dump({f"p{number}": paper for number in range(count)}))
    # A load takes markup out of titles and DOIs.
    writing = """MATCH (p:Paper) SET p.title = $text, p.doi = '10.1000/"><b>' + p.id
        WITH p MATCH (p)-[c:CITES]->()
        SET c.sentences = [$text], c.citation_class = 2, c.evidence = 'fulltext'"""
    cli("query", "--write", "--cypher", writing, "--param", f"text={text}")
    cli("rank", "--method", "citations")
    cli("report", tmp_path / "r.html")
    assert names(opened(page, tmp_path / "r.html"), "papers")[0] == text
    for place in ("#top", "#author/0", "#topic/0", "#search/<img src=x>", "#paper/0"):
        assert opened(page, tmp_path / "r.html", place).locator("img, script").count() == 1
    expect(page.locator("#detail h1")).to_have_text(text)
    assert (
        page.get_by_role("link", name="doi:").get_attribute("href")
        == "https://doi.org/10.1000/%22%3E%3Cb%3Ep0"
    )
    expect(page.locator("blockquote")).to_have_text(
        [re.compile(re.escape(text) + "Uses it")] * min(count - 1, 10)
    )
    assert not page.errors


def test_the_report_takes_the_stored_scores(page, cli, dump, tmp_path):
    given = {
        "a": {"authors": [{"name": "Author Ash", "org": "Alpha University"}]},
        "b": {"references": ["a"]},
    }
    cli("run", dump(given), "--method", "momentum", "--seed", 7)
    assert "Ranking by" not in cli("report", tmp_path / "r.html").stderr
    assert (
        "no paper of 1990 to 1991"
        in cli("report", tmp_path / "r.html", "--years", "1990:1991", fails=True).stderr
    )
    assert names(opened(page, tmp_path / "r.html"), "comparison") == ["Alpha University"]
    expect(opened(page, tmp_path / "r.html", "#paper/0").locator("[data-table=parts]")).to_be_visible()
    assert not page.errors


@pytest.mark.parametrize("seed", range(3))
def test_circles_never_overlap_and_periods_cover_each_year_once(seed):
    chance = np.random.default_rng(seed)
    radii = chance.uniform(1, 20, 15)
    centres = packed(radii, chance.random((15, 15)))
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii - radii[:, None]
    assert (gaps[~np.eye(15, dtype=bool)] > -1e-6).all()

    years = 2020 - chance.exponential(6, 150).astype(int)
    found = spans(years, years.min(), 2020)
    assert [year for first, last in found for year in range(first, last + 1)] == list(
        range(years.min(), 2021)
    )
    assert len({last - first for first, last in found[1:]}) == 1
    assert (years <= found[0][1]).sum() >= 15
