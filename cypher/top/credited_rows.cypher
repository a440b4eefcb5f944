// What a table shows of some authors, organizations or venues, with their papers in the field or the corpus.
OPTIONAL MATCH (field:Field {name: $field})
CALL (field) {
  MATCH (field)<-[:IN_FIELD]-(paper)-[:WROTE|AFFILIATED_WITH|PUBLISHED_IN]-(each)
  WHERE id(each) IN $nodes
  WITH each, paper.listed AS listed
  WITH id(each) AS node, sum(toInteger(listed)) AS papers
  RETURN collect([node, papers]) AS field_papers
}
RETURN field_papers, COLLECT {
  UNWIND $nodes AS node
  MATCH (each) WHERE id(each) = node
  OPTIONAL MATCH (latest:Organization {id: each.organization})
  WITH each, latest, each[$by_year] AS kept
  RETURN {id: coalesce(each.id, each.key), name: each.name, h_index: each[$h_index],
          papers: CASE WHEN $field IS NOT NULL THEN null
            // A large organization has its papers by year, and counting them again would take seconds.
            WHEN kept IS NOT NULL THEN toInteger(reduce(sum = 0, at IN range(1, size(kept) - 1, 3) | sum + kept[at]))
            ELSE COUNT { (each)-[:WROTE|AFFILIATED_WITH|PUBLISHED_IN]-(paper WHERE paper.listed) } END,
          organization: latest.name, organization_id: latest.id, kind: each.kind,
          country: coalesce(each.country, latest.country),
          first_year: toIntegerOrNull(each.first_year), last_year: toIntegerOrNull(each.last_year)}
} AS rows
