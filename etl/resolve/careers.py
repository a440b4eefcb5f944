"""When each author was active, and where last."""


def with_careers(authors: str) -> str:
    """The rows of `authors`, with `first_year`, `last_year` and `organization`.

    The organization is the one that the author names first on most papers of the last year that has any.
    """
    return f"""
        FROM ({authors}) LEFT JOIN (
            SELECT other AS node, min(year) AS first_year, max(year) AS last_year,
                arg_max(place, (coalesce(year, 0)::BIGINT * 1000000 + papers, place)) AS organization
            FROM (
                SELECT other, year, organizations[1] AS place, count(*) AS papers
                FROM (FROM now_WROTE link SEMI JOIN known_Author known ON known.node = link.other)
                JOIN (SELECT node, year FROM now_subjects) USING (node) GROUP BY ALL
            ) GROUP BY other
        ) USING (node)
    """
