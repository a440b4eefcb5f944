// The venues whose name matches a pattern.
MATCH (venue:Venue) WHERE venue.name =~ $pattern
RETURN collect(id(venue)) AS nodes
