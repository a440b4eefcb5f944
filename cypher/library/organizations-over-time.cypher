// Institutions side by side in each period. Counting is full: each gets the whole of a shared paper.
// $organizations (organizations)  Their ids or names
// $period = 5  The years in a period
UNWIND $organizations AS given
MATCH (organization:Organization) WHERE organization.id = given OR organization.name = given
WITH given, collect(organization) AS found
UNWIND [each IN found WHERE size(found) = 1 OR each.id = given] AS organization
WITH DISTINCT organization
// A ranking keeps the year, papers and score of each year on the largest organizations. Others' are summed here.
OPTIONAL MATCH (ranking:FieldrankRanking {property: head(keys({`influence`: 0})), finished: true, outdated: false})
WITH organization, CASE WHEN ranking.property + '_by_year' IN ranking.written THEN organization.`influence_by_year` END AS kept
CALL (organization, kept) {
  UNWIND range(0, size(coalesce(kept, [])) - 1, 3) AS at
  WITH at WHERE kept[at + 1] > 0
  RETURN nullIf(toInteger(kept[at]), 0) AS year, toInteger(kept[at + 1]) AS papers, kept[at + 2] AS score
  UNION ALL
  WITH 1 AS summed WHERE kept IS NULL
  MATCH (organization)<-[:AFFILIATED_WITH]-(paper)
  // A map reads the three properties in one pass.
  WITH paper {.year, .listed, .`influence`} AS own WHERE own.`influence` IS NOT NULL AND own.listed
  RETURN own.year AS year, 1 AS papers, own.`influence` AS score
}
WITH organization, year - year % toInteger($period) AS since, sum(papers) AS papers, sum(score) AS score
RETURN since, organization.name AS organization, papers, score, score / papers AS mean_score
ORDER BY since, score DESC, organization
