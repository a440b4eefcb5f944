// The counts of what the database holds.
RETURN COUNT { (:Paper) } AS papers, COUNT { (:Paper)-[:CITES]->() } AS citations, COUNT { (:Author) } AS authors,
       COUNT { (:Organization) } AS organizations, COUNT { (:Venue) } AS venues, COUNT { (:Field) } AS fields
