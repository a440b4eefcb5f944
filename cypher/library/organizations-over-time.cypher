// Institutions side by side in each period. Counting is full: each gets the whole of a shared paper.
// $organizations (organizations)  Their ids or names
// $period = 5  The years in a period
UNWIND $organizations AS given
MATCH (organization:Organization) WHERE organization.id = given OR organization.name = given
WITH given, collect(organization) AS found
UNWIND [each IN found WHERE size(found) = 1 OR each.id = given] AS organization
WITH DISTINCT organization
MATCH (organization)<-[:AFFILIATED_WITH]-(paper)
// A map reads the three properties in one pass.
WITH organization, paper {.year, .listed, .`influence`} AS own
WHERE own.`influence` IS NOT NULL AND own.listed
WITH organization, own.year - own.year % toInteger($period) AS since, count(*) AS papers,
     sum(own.`influence`) AS score
RETURN since, organization.name AS organization, papers, score, score / papers AS mean_score
ORDER BY since, score DESC, organization
