// How many organizations there are, and how many of them have a ROR id.
MATCH (organization:Organization)
RETURN count(*) AS organizations, count(CASE WHEN organization.id STARTS WITH 'ror:' THEN 1 END) AS matched
