"""How far a PDF's streams unpack. PDFium unpacks each whole, and has no limit of its own."""

import base64
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

_STREAM = re.compile(rb"(?<!end)stream[ \t]*(?:\r\n|\r|\n)")
_OBJECT = re.compile(rb"(?<!\d)(\d{1,10})\s+\d{1,5}\s+obj")
_FILTERS = re.compile(rb"/Filter\s*(\[[^\]]*|/\w+|\d+\s+\d+\s+R)")
_REFERENCE = re.compile(rb"(\d+)\s+\d+\s+R")
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\b(?!\s+\d+\s+R)")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")
# LZW's data begin with the code that clears its table, and zlib's with a byte that ends in 8.
_INLINE_IMAGE = re.compile(rb"ID[\s\0](?=(?P<lzw>\x80)|[\x08\x18\x28\x38\x48\x58\x68\x78])")
_CHUNK = 1 << 12
_CLEAR, _END, _MOST_CODES = 256, 257, 4096


def without_images(content: bytes) -> bytes:
    """With spaces for the data of each stream that is labelled an image, so that every offset still holds.

    Scans and figures unpack far, and no text needs them. The label alone proves nothing, since PDFium
    unpacks whatever a page names as its contents or a font.
    """
    pieces, kept = [], 0
    for header, start in _headers(content):
        if start >= kept and _IMAGE.search(header):
            end = _end_of_stream(content, start)
            pieces += [content[kept:start], b" " * (end - start)]
            kept = end
    return b"".join([*pieces, content[kept:]])


def unpacks_beyond(content: bytes, limit: int) -> bool:
    """Every stage of every chain of filters counts, and none is followed past the limit."""
    return any(total > limit for total in accumulate(_sizes(content)))


def _sizes(content: bytes) -> Iterator[int]:
    """Of each piece, as it is unpacked."""
    for header, filters, data in _streams(content):
        yield len(data)
        for name in filters:
            unpacked = bytearray()
            for piece in _pieces(name, data, header):
                yield len(piece)
                unpacked += piece
            data = memoryview(unpacked)
        # PDFium unpacks an image that stands amid a page's commands, to find its end.
        for image in _INLINE_IMAGE.finditer(data):
            yield from map(len, _pieces(b"LZW" if image["lzw"] else b"Fl", data[image.end() :], b""))


def _pieces(name: bytes, data: memoryview, header: bytes) -> Iterator[bytes]:
    with suppress(zlib.error, ValueError, IndexError):
        yield from _DECODERS.get(name, _unchanged)(data, header)


def _headers(content: bytes) -> Iterator[tuple[bytes, int]]:
    """The dictionary of each stream, and where its data start."""
    previous = 0
    for stream in _STREAM.finditer(content):
        last_object = _OBJECT.split(content[previous : stream.start()].rpartition(b"endobj")[2])[-1]
        yield _unescaped(last_object), (previous := stream.end())


def _end_of_stream(content: bytes, start: int) -> int:
    return end if (end := content.find(b"endstream", start)) >= 0 else len(content)


def _streams(content: bytes) -> Iterator[tuple[bytes, list[bytes], memoryview]]:
    """The dictionary, the filters and the data of each stream."""
    starts = {int(found[1]): found.end() for found in _OBJECT.finditer(content)}

    def spelled_out(reference: re.Match[bytes]) -> bytes:
        start = starts.get(int(reference[1][:10]), len(content))
        return _unescaped(content[start : start + 1000].partition(b"endobj")[0])

    for header, start in _headers(content):
        filters = _REFERENCE.sub(spelled_out, named[1]) if (named := _FILTERS.search(header)) else b""
        length = int(found[1]) if (found := _LENGTH.search(header)) else 0
        end = max(_end_of_stream(content, start), start + length)
        yield header, re.findall(rb"/(\w+)", filters), memoryview(content)[start:end]


def _unescaped(names: bytes) -> bytes:
    return re.sub(rb"#([\da-fA-F]{2})", lambda code: bytes.fromhex(code[1].decode()), names)


def _unchanged(data: memoryview, _: bytes) -> Iterator[bytes]:
    yield bytes(data)


def _flate(data: memoryview, _: bytes) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK):
        yield unpacker.decompress(data[start : start + _CHUNK])
        if unpacker.eof:
            return


def _lzw(data: memoryview, header: bytes) -> Iterator[bytes]:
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


def _run_length(data: memoryview, _: bytes) -> Iterator[bytes]:
    at = 0
    while (count := data[at]) != 128:
        yield bytes(data[at + 1 : at + 2 + count]) if count < 128 else bytes([data[at + 1]]) * (257 - count)
        at += 2 + count * (count < 128)


def _ascii85(data: memoryview, _: bytes) -> Iterator[bytes]:
    digits = re.split(rb"[^!-uz]", b"".join(bytes(data).split()), maxsplit=1)[0]
    for groups in re.finditer(rb"(?:z|[!-u]{1,5}){1,1000}", digits):
        yield base64.a85decode(groups[0])


def _hexadecimal(data: memoryview, _: bytes) -> Iterator[bytes]:
    digits = re.sub(rb"[^\da-fA-F]+", b"", bytes(data).partition(b">")[0])
    yield bytes.fromhex(digits.decode() + "0" * (len(digits) % 2))


_DECODERS: dict[bytes, Callable[[memoryview, bytes], Iterator[bytes]]] = {
    **dict.fromkeys((b"FlateDecode", b"Fl"), _flate),
    **dict.fromkeys((b"LZWDecode", b"LZW"), _lzw),
    **dict.fromkeys((b"RunLengthDecode", b"RL"), _run_length),
    **dict.fromkeys((b"ASCII85Decode", b"A85"), _ascii85),
    **dict.fromkeys((b"ASCIIHexDecode", b"AHx"), _hexadecimal),
}
