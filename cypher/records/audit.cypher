// What is missing from, or special about, the papers of a field or of the corpus.
CALL () {
  MATCH (paper:Paper) WHERE $field IS NULL RETURN paper
  UNION ALL
  MATCH (:Field {name: $field})<-[:IN_FIELD]-(paper) RETURN paper
}
RETURN min(paper.year) AS first_year, max(paper.year) AS last_year,
       count(*) - count(paper.year) AS papers_without_year,
       count(CASE WHEN COUNT { (paper)-[:AFFILIATED_WITH]->() } = 0 THEN 1 END) AS papers_without_affiliation,
       count(CASE WHEN paper.retracted THEN 1 END) AS retracted_papers,
       count(CASE WHEN paper.type = 'front-matter' THEN 1 END) AS front_matter,
       sum(paper.reference_count) AS references,
       sum(paper.reference_count - COUNT { (paper)-[:CITES]->() }) AS references_not_loaded
