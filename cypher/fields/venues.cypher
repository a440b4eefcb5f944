// The name of every venue, as columns.
MATCH (venue:Venue) WHERE venue.name IS NOT NULL
RETURN collect(id(venue)) AS node, collect(venue.name) AS text
