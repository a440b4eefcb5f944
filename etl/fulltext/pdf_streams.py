"""How far a PDF's streams unpack. PDFium unpacks each whole, and has no limit of its own."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress

_STREAM = re.compile(rb"(?<!end)stream[ \t]*(?:\r\n|\r|\n)")
_OBJECT = re.compile(rb"(?<!\d)(\d{1,10})\s+\d{1,5}\s+obj")
_FILTERS = re.compile(rb"/Filter\s*(\[[^\]]*|/\w+|\d+\s+\d+\s+R)")
_REFERENCE = re.compile(rb"(\d+)\s+\d+\s+R")
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\b(?!\s+\d+\s+R)")
_CHUNK = 1 << 12
_CLEAR, _END, _MOST_CODES = 256, 257, 4096


def unpacks_beyond(content: bytes, limit: int) -> bool:
    """Every stage of every chain of filters counts, and none is followed past the limit."""
    size = 0
    for header, filters, data in _streams(content):
        size += len(data)
        for stage, name in enumerate(filters, 1):
            unpacked = bytearray()
            with suppress(zlib.error, ValueError, IndexError):
                for piece in _DECODERS.get(name, _unchanged)(data, header):
                    if (size := size + len(piece)) > limit:
                        return True
                    if stage < len(filters):
                        unpacked += piece
            data = bytes(unpacked)
        if size > limit:
            return True
    return False


def _streams(content: bytes) -> Iterator[tuple[bytes, list[bytes], bytes]]:
    """The dictionary, the filters and the data of each stream but images, which are never unpacked."""
    starts = {int(found[1]): found.end() for found in _OBJECT.finditer(content)}

    def spelled_out(reference: re.Match[bytes]) -> bytes:
        start = starts.get(int(reference[1][:10]), len(content))
        return _unescaped(content[start : start + 1000].partition(b"endobj")[0])

    previous = 0
    for stream in _STREAM.finditer(content):
        header = _unescaped(_OBJECT.split(content[previous : stream.start()].rpartition(b"endobj")[2])[-1])
        previous = start = stream.end()
        if (named := _FILTERS.search(header)) and not re.search(rb"/Subtype\s*/Image\b", header):
            length = int(found[1]) if (found := _LENGTH.search(header)) else 0
            end = max(content.find(b"endstream", start) % (len(content) + 1), start + length)
            yield header, re.findall(rb"/(\w+)", _REFERENCE.sub(spelled_out, named[1])), content[start:end]


def _unescaped(names: bytes) -> bytes:
    return re.sub(rb"#([\da-fA-F]{2})", lambda code: bytes.fromhex(code[1].decode()), names)


def _unchanged(data: bytes, _: bytes) -> Iterator[bytes]:
    yield data


def _flate(data: bytes, _: bytes) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK):
        yield unpacker.decompress(data[start : start + _CHUNK])
        if unpacker.eof:
            return


def _lzw(data: bytes, header: bytes) -> Iterator[bytes]:
    """ISO 32000, 7.4.4: codes of 9 to 12 bits, which grow one code early unless the header says otherwise."""
    early = not re.search(rb"/EarlyChange\s+0", header)
    table, previous = [bytes([value % 256]) for value in range(_END + 1)], b""
    waiting = bits = 0
    for byte in data:
        waiting, bits = waiting << 8 | byte, bits + 8
        width = min((len(table) + early).bit_length(), 12)
        if bits < width:
            continue
        bits -= width
        code, waiting = divmod(waiting, 1 << bits)
        if code == _END:
            return
        if code == _CLEAR:
            table, previous = table[: _END + 1], b""
            continue
        entry = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < _MOST_CODES:
            table.append(previous + entry[:1])
        yield (previous := entry)


def _run_length(data: bytes, _: bytes) -> Iterator[bytes]:
    at = 0
    while (count := data[at]) != 128:
        yield data[at + 1 : at + 2 + count] if count < 128 else data[at + 1 : at + 2] * (257 - count)
        at += 2 + count * (count < 128)


def _ascii85(data: bytes, _: bytes) -> Iterator[bytes]:
    digits = re.split(rb"[^!-uz]", b"".join(data.split()), maxsplit=1)[0]
    for groups in re.finditer(rb"(?:z|[!-u]{1,5}){1,1000}", digits):
        yield base64.a85decode(groups[0])


def _hexadecimal(data: bytes, _: bytes) -> Iterator[bytes]:
    digits = re.sub(rb"[^\da-fA-F]+", b"", data.partition(b">")[0])
    yield bytes.fromhex(digits.decode() + "0" * (len(digits) % 2))


_DECODERS: dict[bytes, Callable[[bytes, bytes], Iterator[bytes]]] = {
    **dict.fromkeys((b"FlateDecode", b"Fl"), _flate),
    **dict.fromkeys((b"LZWDecode", b"LZW"), _lzw),
    **dict.fromkeys((b"RunLengthDecode", b"RL"), _run_length),
    **dict.fromkeys((b"ASCII85Decode", b"A85"), _ascii85),
    **dict.fromkeys((b"ASCIIHexDecode", b"AHx"), _hexadecimal),
}
