"""Opens files as they are downloaded: plain, gzip, bzip2, xz, zip or tar, recognized by content.

Text with the byte order mark of UTF-16 is given as UTF-8, and a workbook as an archive of CSV files.
"""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO, cast

from fieldrank.etl import workbooks
from fieldrank.etl.errors import InputError

MAX_EXPANSION = 200
"""Bytes unpacked for each byte on disk. Real dumps need 4 to 15."""
FREE_EXPANSION_BYTES = 64 << 20
"""Any file may unpack to this much."""
MAX_LAYERS = 3
"""Archives and compressions inside one another. A `.tar.gz` of `.gz` files has three."""
MAX_MEMBERS = 100_000

_STREAMS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNSUPPORTED = {b"7z\xbc\xaf": "7-Zip", b"Rar!": "RAR", b"\x28\xb5\x2f\xfd": "Zstandard"}
_DAMAGE = (UnicodeError, EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass
class Progress:
    """How far one file on disk has been read."""

    disk: io.BufferedReader
    size: int
    unpacked: Counter[int] = field(default_factory=Counter)
    """Bytes by layer."""
    members: int = 0


class Member(io.RawIOBase):
    """The bytes of a plain file, or of one file in an archive. Reading raises only `InputError`."""

    def __init__(
        self, name: str, stream: Any, progress: Progress, layer: int = 0, in_archive: bool = False
    ) -> None:
        self.name = name
        self.in_archive = in_archive
        self.progress = progress
        self.layer = layer
        self._stream = stream
        self._ahead = b""

    def readable(self) -> bool:
        return True

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, which stay to be read."""
        if len(self._ahead) < size:
            self._ahead += self._fetch(size - len(self._ahead))
        return self._ahead[:size]

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(lambda: self.read(1 << 20), b""))
        taken, self._ahead = self._ahead[:size], self._ahead[size:]
        return taken + self._fetch(size - len(taken)) if len(taken) < size else taken

    def _fetch(self, size: int) -> bytes:
        with named_damage(self.name):
            data: bytes = self._stream.read(size)
        progress = self.progress
        progress.unpacked[self.layer] += len(data)
        if progress.unpacked[self.layer] > FREE_EXPANSION_BYTES + MAX_EXPANSION * progress.size:
            raise InputError(
                f"{self.name} unpacks to more than {MAX_EXPANSION} times its size, which is the limit. "
                "If it is what you expect, unpack it first."
            )
        return data


def members(path: Path) -> Generator[Member, None, None]:
    """The file itself, unpacked, or each file of an archive. Each can be read until the next is asked for.

    Nothing is written to disk, so the names in an archive are only ever shown.
    """
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder, a pipe or a device, and not a file.")
    try:
        disk = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    with disk:
        yield from _unpack(Member(str(path), disk, Progress(disk, path.stat().st_size)))


def _unpack(member: Member) -> Iterator[Member]:
    start = member.peek(512)
    for magic, kind in _UNSUPPORTED.items():
        if start.startswith(magic):
            raise InputError(f"{member.name} is a {kind} archive. Unpack it first.")
    if opener := next((opener for magic, opener in _STREAMS.items() if start.startswith(magic)), None):
        inner = iter(
            [Member(member.name, opener(member), member.progress, member.layer + 1, member.in_archive)]
        )
    elif workbooks.is_office_file(start):
        yield from _sheets(member)
        return
    elif start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if member.layer:
            raise InputError(f"{member.name} is a zip file inside another archive. Unpack the outer one.")
        inner = _in_archive(member, _zip_files(member))
    elif start[257:262] == b"ustar":
        inner = _in_archive(member, _tar_files(member))
    elif start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        recoded = codecs.EncodedFile(cast(BinaryIO, member), "utf-8", "utf-16")
        yield Member(member.name, recoded, member.progress, member.layer + 1, member.in_archive)
        return
    else:
        yield member
        return
    if member.layer == MAX_LAYERS:
        raise InputError(f"{member.name} is packed more than {MAX_LAYERS} times over. Unpack it first.")
    for each in inner:
        yield from _unpack(each)


def _sheets(workbook: Member) -> Iterator[Member]:
    """A lone sheet stands for its file. A document that is no workbook stays as it is."""
    with named_damage(workbook.name):
        sheets = workbooks.sheets(workbook.name, workbook.peek(workbooks.MAX_WORKBOOK_BYTES + 1))
    if not sheets:
        yield workbook
    for name, text in sheets.items():
        is_one = len(sheets) == 1
        shown = workbook.name if is_one else f"{workbook.name}/{name}"
        progress = Progress(workbook.progress.disk, max(workbook.progress.size, len(text)))
        yield Member(shown, io.BytesIO(text), progress, in_archive=workbook.in_archive or not is_one)


def _in_archive(archive: Member, files: Iterator[tuple[str, Any]]) -> Iterator[Member]:
    progress = archive.progress
    with named_damage(archive.name):
        for name, stream in files:
            progress.members += 1
            if progress.members > MAX_MEMBERS:
                raise InputError(f"{archive.name} holds more than {MAX_MEMBERS:,} files, which is the limit.")
            if stream and not is_hidden(name):
                yield Member(f"{archive.name}/{name}", stream, progress, archive.layer + 1, in_archive=True)


def _zip_files(archive: Member) -> Iterator[tuple[str, Any]]:
    with zipfile.ZipFile(archive.progress.disk) as opened:
        for entry in opened.infolist():
            try:
                yield entry.filename, None if entry.is_dir() else opened.open(entry)
            except RuntimeError as error:
                raise InputError(
                    f"{archive.name} cannot be read as it is ({error}). Unpack it first."
                ) from None


def _tar_files(archive: Member) -> Iterator[tuple[str, Any]]:
    with tarfile.open(fileobj=archive, mode="r|", bufsize=1 << 16) as opened:
        for entry in opened:
            yield entry.name, opened.extractfile(entry) if entry.isfile() else None
        # tarfile takes a header that is cut off or garbled for the end, which really is blocks of zeros.
        rest = cast(IO[bytes], opened.fileobj)
        if rest.tell() < opened.offset + tarfile.BLOCKSIZE or any(rest.read(tarfile.BLOCKSIZE)):
            raise EOFError("the archive has no end")
    # The checksum of a compressed stream lies after the archive's last file.
    while archive.read(1 << 20):
        pass


def files_in(path: Path) -> list[Path]:
    """The visible files under a folder. Any other path stands for itself."""
    if not path.is_dir():
        return [path]
    return sorted(f for f in path.rglob("*") if f.is_file() and not is_hidden(f.relative_to(path).as_posix()))


def is_hidden(name: str) -> bool:
    """Whether a relative path is one that operating systems add and users do not see."""
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in PurePosixPath(name).parts)


@contextmanager
def named_damage(name: str, errors: tuple[type[Exception], ...] = _DAMAGE) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise InputError(f"{name} is truncated or damaged ({error}). Download it again.") from None
