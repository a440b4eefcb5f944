"""Follows links between authors' ids to whole people, and never makes one of two who cannot be."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field


@dataclass(eq=False)
class Group:
    members: list[int]
    papers: set[int] = field(default_factory=set)
    orcid: str | None = None


def unite(links: Iterable[tuple[int, int]], groups: Mapping[int, Group]) -> dict[int, int]:
    """The least member of each one's group. A link is left out where those before it forbid it."""
    group_of = dict(groups)
    for ends in links:
        small, large = sorted(
            (group_of.setdefault(end, Group([end])) for end in ends), key=lambda it: len(it.members)
        )
        has_two_orcids = small.orcid and large.orcid and small.orcid != large.orcid
        if small is not large and small.papers.isdisjoint(large.papers) and not has_two_orcids:
            large.members += small.members
            large.papers |= small.papers
            large.orcid = large.orcid or small.orcid
            group_of.update(dict.fromkeys(small.members, large))
    least = {group: min(group.members) for group in set(group_of.values())}
    return {member: least[group] for member, group in group_of.items()}
