// How many papers a field has, and how many citations they make, inside it or not.
MATCH (:Field {name: $field})<-[:IN_FIELD]-(paper)
RETURN count(paper) AS papers, sum(COUNT { (paper)-[:CITES]->() }) AS citations
