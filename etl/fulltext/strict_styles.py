"""Two styles of reference that a pattern reads better than the statistical parser does."""

import re

# China's GB/T 7714 puts a code for the kind of work after the title: `WU X. Title[J]. Venue, 2011, 4: 11-29.`
_CODED = re.compile(
    r"(?:(?P<author>[^\[]{2,300}?)(?:[,，] ?(?:等|et al))?(?:．|(?<![ .][A-Z])\.|\.(?! ?[A-Z][.,])) ?)?"
    r"(?P<title>[^\[]{2,500}?) ?[\[［](?P<kind>[ACDGJMNPRSZ]|[CDE][BPS])(?:/(?:OL|CD|DK|MT))?[\]］]"
    r"(?=[.．]|//|$)(?P<rest>.*)"
)
_IN_JOURNAL = re.compile(r"[.．] ?(?P<venue>[^,，]+)[,，] ?\d{4}(?:[,，] ?(?P<volume>\d+))?")
_IN_BOOK = re.compile(r" ?// ?(?P<venue>[^.．]+)")
_CODED_PAGES = re.compile(r"[\d)）][:：] ?(?P<pages>\w+(?:[-–~]\w+)?)")

_PERSON = r"(?:[^\W\da-z]\.[ -]{0,2}){1,4}(?:[a-z]{2,3} ){0,2}[^\W\d][\w'’-]+"
_PEOPLE = rf"(?P<author>{_PERSON}(?:(?:,? (?:and|&)|,) {_PERSON}){{0,50}}(?:,? et al\.?)?), "
_VENUE = r"(?P<venue>(?i:ibid)\.?|[A-Z][\w.–-]*(?: (?:[A-Z(][\w.)–-]*|of|and|&|de|für)){0,7}?),? "
_YEAR, _VOLUME, _PAGE = (
    r"(?P<date>1[89]\d\d|20\d\d)",
    r"(?P<volume>[A-Z]?\d+)",
    r"(?P<pages>[A-Z]?\d+(?: ?[-–] ?\w+)?)",
)
# Physics and chemistry print no titles.
_UNTITLED = [
    re.compile(rf"(?:{_PEOPLE}|(?=[Ii]bid)){_VENUE}{place}(?:[.,;]| \[|$)")
    for place in (
        rf"{_VOLUME}, {_PAGE} \({_YEAR}\)",
        rf"{_VOLUME} \({_YEAR}\),? {_PAGE}",
        rf"{_YEAR}, {_VOLUME}, {_PAGE}",
    )
]


def fields_by_style(text: str) -> dict[str, str]:
    """Named as the parser names them. Empty for a reference in any other style."""
    text = text[:1500]
    if re.search(r"[A-Z][\]］]", text) and (coded := _CODED.fullmatch(text)):
        rest = coded["rest"]
        outlet = (_IN_JOURNAL if coded["kind"] in ("J", "N") else _IN_BOOK).match(rest)
        found = [coded, outlet, _CODED_PAGES.search(rest)]
        fields = {"date": rest} | {
            name: value for each in found if each for name, value in _given(each).items()
        }
        return fields | {"author": re.sub("[,，]", ";", fields.get("author", ""))}
    return next((_given(untitled) for style in _UNTITLED if (untitled := style.match(text))), {})


def _given(found: re.Match[str]) -> dict[str, str]:
    return {name: value.strip() for name, value in found.groupdict().items() if value}
