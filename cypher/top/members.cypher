// All who have named an organization as theirs, when they last did, and whether they still do.
MATCH (organization:Organization {id: $id})<-[:AFFILIATED_WITH]-(paper)<-[wrote:WROTE]-(author)
WHERE $id IN wrote.organizations
WITH author, max(toIntegerOrNull(paper.year)) AS last_named
RETURN collect([
  id(author), last_named, coalesce(author.organization = $id OR last_named >= author.last_year, false)
]) AS members
