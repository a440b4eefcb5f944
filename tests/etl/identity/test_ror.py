import json
import zipfile

import pytest

from fieldrank.etl.errors import InputError
from fieldrank.etl.identity import ror_release
from fieldrank.etl.identity.ror import Record, read_ror
from tests.zenodo_stand_in import zenodo


def test_a_release_is_read_from_its_json_file_where_names_are_apart(tmp_path):
    aliases = ["Ash College", "Ash Institute, Lima"]
    names = [{"value": "Ash University", "types": ["ror_display"]}]
    names += [{"value": alias, "types": ["alias"]} for alias in aliases]
    with zipfile.ZipFile(path := tmp_path / "ror.zip", "w") as archive:
        archive.writestr(
            "ror.csv",
            "id,names.types.alias,names.types.ror_display\n"
            f'https://ror.org/0a,"en: {", ".join(aliases)}",Ash University\n',
        )
        archive.writestr("ror.json", json.dumps([{"id": "https://ror.org/0a", "names": names}]))
    assert read_ror(path) == [Record("ror:0a", "Ash University", aliases, "", "", [])]


def test_the_newest_release_is_fetched_whole_or_refused(tmp_path, monkeypatch):
    with zenodo(monkeypatch, "id,name\nhttps://ror.org/0a,Ash University\n") as server:
        assert [it.name for it in read_ror(ror_release.fetch_release(server.url, tmp_path))] == [
            "Ash University"
        ]
        assert server.asked[0] == "/records?sort=newest&size=1"

        def refusal():
            with pytest.raises(InputError, match="give it as the file") as refused:
                ror_release.fetch_release(server.url, tmp_path)
            return str(refused.value)

        server.answers["/ror.zip"] += b"x"
        assert "damaged" in refusal()
        monkeypatch.setattr(ror_release, "LARGEST_BYTES", 10)
        assert "longer than the limit" in refusal()
        del server.answers["/ror.zip"]
        assert "answered 404" in refusal()
        for answer in (b"<html>", b'{"hits": {"hits": []}}'):
            server.answers["/records"] = answer
            assert "not what Zenodo sends" in refusal()


@pytest.mark.parametrize(
    "text",
    [
        "Name;ID;Country.Country_Code\nAsh, Lima;https://ror.org/0a;PE\n;;\n",
        'Our partners\n\nid, name, country country code\nhttps://ror.org/0a, "Ash, Lima", PE\n  \n',
    ],
)
def test_a_release_that_a_spreadsheet_saved_again_is_read(tmp_path, text):
    (path := tmp_path / "ror.csv").write_text(text)
    assert read_ror(path) == [Record("ror:0a", "Ash, Lima", [], "PE", "", [])]
