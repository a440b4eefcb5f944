"""What the shipped citation models make of real full texts.

    python -m benchmarks.quality.citations elife/*.xml.gz

Each way of reading should have the mean `models.phocus.bands.FULLTEXT_MEAN`. The likeliest criticism follows.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from fieldrank.etl.fulltext.reading import read_document
from fieldrank.fulltexts.cited_works import cited_works
from fieldrank.models.phocus.bands import CLASS_NAMES
from fieldrank.models.phocus.contribution import read_citations
from fieldrank.models.phocus.mentions import Mention


def main(paths: list[Path]) -> None:
    works = [work for path in paths for work in cited_works(read_document(path))]
    loose = [
        replace(work, mentions=[Mention([each.text], 0) for each in work.mentions], citing_abstract="")
        for work in works
    ]
    print(f"{len(paths)} papers, {len(works)} references")
    ways = {
        "in full": read_citations(works),
        "quickly": read_citations(works, quick=True),
        "as loose sentences": read_citations(loose),
    }
    for way, readings in ways.items():
        classes = np.array([reading.citation_class for reading in readings])
        shares = ", ".join(f"{name} {np.mean(classes == n):.1%}" for n, name in enumerate(CLASS_NAMES))
        print(f"{way}: mean local factor {np.mean([each.local_factor for each in readings]):.3f}; {shares}")
    for work, reading in sorted(zip(works, ways["in full"], strict=True), key=lambda p: -p[1].criticism)[:20]:
        print(f"\n{reading.criticism:.2f} {work.citing_title} -> {work.title}\n{reading.objection}")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
