// The scores that exist. Each is a property of papers, authors, organizations and venues.
MATCH (r:FieldrankRanking {finished: true})
RETURN r.property AS property, r.field AS field, r.method AS method, r.outdated AS outdated
ORDER BY property
