"""Backups of the managed database: a zip file of Neo4j's own dump, the records and tables, and a manifest."""

import json
import zipfile
from importlib.metadata import version
from pathlib import Path

from fieldrank.errors import RequestError
from fieldrank.etl.generations import Generation
from fieldrank.files import check_target, replacing
from fieldrank.fulltexts import corrections
from fieldrank.graphdb import loads, records
from fieldrank.loading.opening import loaded
from fieldrank.progress import log, step
from fieldrank.wording import option
from fieldrank.workspace import Workspace

_MANIFEST, _DUMP = "fieldrank.json", "neo4j.dump"
_CORRECTED_CLASSES = f"{corrections.FOLDER}/*.json"


def backup(workspace: Workspace, path: Path, force: bool = False) -> None:
    """The server stops for the dump, and starts again with the next command."""
    server = workspace.managed_server()
    check_target(path, force)
    with workspace.writing(), workspace.scratch() as folder:
        state = records.require_whole(loaded(workspace))
        manifest = {"format": state.format, "version": version("fieldrank")}
        generation = Generation.open(workspace.corpus_folder, state.token)
        names = [*(file.name for file in generation.files), f"{state.token}.json"] if generation else []
        kept = [*(workspace.corpus_folder / name for name in names), *workspace.home.glob(_CORRECTED_CLASSES)]
        workspace.disconnect()
        with step("Writing the backup"), replacing(path, private=True) as unfinished:
            with server.stopped() as store:
                store.dump(folder)
            with zipfile.ZipFile(unfinished, "w") as archive:
                archive.writestr(_MANIFEST, json.dumps(manifest))
                archive.write(folder / _DUMP, _DUMP)
                for file in kept:
                    archive.write(file, file.relative_to(workspace.home))
    log.info("Wrote %s", path)


def restore(workspace: Workspace, path: Path, force: bool = False) -> None:
    """The database stays as it is until the backup has been read whole."""
    server = workspace.managed_server()
    with workspace.writing(), workspace.scratch() as folder, step("Restoring"):
        _unpack(path, folder)
        if not (force or server.is_new or loads.holds_only(workspace.graph, ["Fieldrank"])):
            raise RequestError(
                f"Restoring would replace all that this database holds. To do that, add {option('force')}."
            )
        workspace.disconnect()
        with server.stopped() as store:
            store.load(folder)
        for file in [*folder.glob(f"{workspace.corpus_folder.name}/*"), *folder.glob(_CORRECTED_CLASSES)]:
            (workspace.home / file.parent.name).mkdir(mode=0o700, exist_ok=True)
            file.replace(workspace.home / file.relative_to(folder))
    log.info("Restored %s", path)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise ValueError("it is compressed")
            records.require_known_format(json.loads(archive.read(_MANIFEST))["format"], "backup")
            archive.getinfo(_DUMP)
            archive.extractall(folder)
    except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise RequestError(f"{path} is not a whole backup from `fieldrank db backup`: {error}") from error
