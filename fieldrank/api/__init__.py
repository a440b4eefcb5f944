"""Fieldrank from Python: what the commands do, with data frames for their tables."""

from fieldrank.api.administering import Administering
from fieldrank.api.answering import Answering
from fieldrank.api.evaluating import Evaluating
from fieldrank.api.fulltexts import FullTexts
from fieldrank.api.identifying import Identifying
from fieldrank.api.loading import Loading
from fieldrank.api.presenting import Presenting
from fieldrank.api.ranking import Ranking
from fieldrank.api.snapshots import Snapshots
from fieldrank.api.surveying import Surveying


class Fieldrank(
    Loading,
    Identifying,
    FullTexts,
    Ranking,
    Answering,
    Surveying,
    Presenting,
    Evaluating,
    Administering,
    Snapshots,
):
    """One database: the one in `home`, or the one that the environment names.

    Each frame has its title and its counting rules in `frame.attrs`. A request that cannot be met
    raises one of `fieldrank.errors.USER_ERRORS`, with a message that says what to do.
    """
