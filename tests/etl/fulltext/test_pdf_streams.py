import base64
import io
import random
import zlib

import pytest
from PIL import Image

from fieldrank.etl.fulltext.pdf_streams import unpacks_beyond, without_images

SIZE = 40_000
CONTENT = bytes(random.Random(0).choices(b"ab", k=SIZE // 2)) + bytes(SIZE // 2)


def lzw(data):
    """TIFF's compression is PDF's."""
    Image.frombytes("L", (len(data), 1), data).save(file := io.BytesIO(), "TIFF", compression="tiff_lzw")
    with Image.open(file) as image:
        [start], [length] = image.tag_v2[273], image.tag_v2[279]
    return file.getvalue()[start : start + length]


def run_length(data):
    runs = (data[at : at + 100] for at in range(0, len(data), 100))
    packed = (bytes([157, run[0]]) if run == run[:1] * 100 else bytes([len(run) - 1]) + run for run in runs)
    return b"".join(packed) + b"\x80"


def ascii85(data):
    return base64.a85encode(data, wrapcol=60) + b"~>"


@pytest.mark.parametrize(
    ("filters", "encoders"),
    [
        (b"/LZWDecode", [lzw]),
        (b"/RunLengthDecode", [run_length]),
        (b"/ASCII85Decode", [ascii85]),
        (b"[/Fl /Fl]", [zlib.compress, zlib.compress]),
        (b"[/A85 /#46lateDecode]", [zlib.compress, ascii85]),
        (b"[/ASCIIHexDecode/LZW/RL]", [run_length, lzw, lambda data: data.hex(" ").encode() + b">"]),
        (b" 7 0 R", [lzw]),
    ],
)
def test_every_stage_of_every_filter_is_counted(filters, encoders):
    stages = [CONTENT]
    for encode in encoders:
        stages.append(encode(stages[-1]))
    content = b"7 0 obj/LZW endobj 1 0 obj<</Filter%b>>stream\n%bendstream endobj" % (filters, stages[-1])
    size = sum(map(len, stages))
    assert (unpacks_beyond(content, size - 1), unpacks_beyond(content, size)) == (True, False)


@pytest.mark.parametrize(("name", "encode"), [(b"Fl", zlib.compress), (b"LZW", lzw)])
@pytest.mark.parametrize(("filters", "pack"), [(b"", bytes), (b"/Filter/Fl", zlib.compress)])
def test_an_image_amid_a_pages_commands_is_counted(name, encode, filters, pack):
    commands = b"q BI /W 200 /H 200 /F /%b ID %b EI Q" % (name, encode(bytes(SIZE)))
    content = b"1 0 obj<<%b>>stream\n%b\nendstream endobj" % (filters, pack(commands))
    assert (unpacks_beyond(content, SIZE), unpacks_beyond(content, 2 * SIZE)) == (True, False)


def test_what_blanking_leaves_of_an_image_is_counted():
    data = b"\x08endstream" + run_length(bytes(SIZE))
    content = b"1 0 obj<</Subtype/Image/Filter/RL/Length %d>>stream\n%bendstream" % (len(data), data)
    assert len(blanked := without_images(content)) == len(content)
    assert unpacks_beyond(blanked, SIZE // 2)
