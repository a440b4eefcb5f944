from benchmarks.linking import taken
from fieldrank.etl.identity.corrections import Corrections
from fieldrank.etl.resolve import steps


def test_a_journal_that_one_citer_prints_like_a_name_is_no_author(tmp_path):
    printed = [
        "Byre C., Order in thin magnetic films, J. Magn. Magn. Mater., 159, pp. 1-7, (1996)",
        "Byre C., Orme A., Order in thin magnetic films, J. Magn. Magn. Mater., 159, pp. 1-7, (1996)",
        "Byre C., Orme A., Magn J., Magn. Mater., 159, pp. 1-7, (1996)",
    ]
    rows = [f'Paper {at},2002,"{text}",2-s2.0-000000000{at}\n' for at, text in enumerate(printed, 1)]
    (export := tmp_path / "scopus.csv").write_text("Title,Year,References,EID\n" + "".join(rows))
    with taken([export]) as tables:
        steps.identify_all_but_people(tables, Corrections(), None)
        found = tables.sql("SELECT [each.name FOR each IN authors] FROM changed WHERE cited_only").fetchall()
    assert [[name.split(",")[0] for name in names] for (names,) in found] == [["Byre", "Orme"]]
