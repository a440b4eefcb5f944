// What the graph holds. Every count comes from the count store.
RETURN COUNT { (:Paper) } AS papers, COUNT { ()-[:CITES]->(:Paper) } AS citations,
       COUNT { (:Author) } AS authors, COUNT { (:Organization) } AS organizations,
       COUNT { (:Venue) } AS venues, COUNT { (:FieldrankAlias) } AS aliases
