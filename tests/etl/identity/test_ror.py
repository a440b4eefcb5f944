import json
import zipfile

from fieldrank.etl.identity.ror import Record, read_ror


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
