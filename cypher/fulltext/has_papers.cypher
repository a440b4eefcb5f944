// Whether any paper has a record whose key does not begin so.
RETURN EXISTS { MATCH (paper:Paper) WHERE NOT paper.key STARTS WITH $start AND paper.cited_only IS NULL } AS found
