"""The table of formats. The first row that recognizes a file reads it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from etl.dumps import aminer, json_records
from etl.dumps.shards import Shard
from etl.files import Member
from etl.records import Record

_HEAD_BYTES = 1 << 14


@dataclass(frozen=True)
class Format:
    name: str
    source: str
    """Formats whose ids mean the same share a source."""
    read: Callable[[Shard, str], Iterator[Record]]
    has_record: Callable[[dict[str, Any]], bool] | None = None
    """Recognizes a JSON format by one of its first records."""
    has_head: Callable[[bytes], bool] | None = None
    """Recognizes any other by its first bytes."""
    shards: Callable[[Member], Iterator[Shard]] = json_records.shards
    is_partial: bool = False
    """Whether such a file is a selection, which lacks most of the papers that cite it."""


FORMATS = (
    Format("AMiner V13", "aminer", aminer.read, lambda record: "_id" in record and aminer.has_id(record)),
    Format("AMiner V11 or V12", "mag", aminer.read, partial(aminer.has_id, shape=r"\d{1,12}")),
    Format("AMiner V10", "aminer-v10", aminer.read, partial(aminer.has_id, shape=r"\w{8}(-\w{4}){3}-\w{12}")),
    Format("AMiner V14 to V18", "aminer", aminer.read, aminer.has_id),
)


def recognize(member: Member) -> Format | None:
    head = member.peek(_HEAD_BYTES)
    records = json_records.first_records(member)
    for each in FORMATS:
        if each.has_head(head) if each.has_head else each.has_record and any(map(each.has_record, records)):
            return each
    return None
