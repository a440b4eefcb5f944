// The raw affiliations of the authorships that name each organization, with their counts.
UNWIND $ids AS id
MATCH (:Organization {id: id})<-[:AFFILIATED_WITH]-()<-[wrote:WROTE]-()
WHERE id IN wrote.organizations
RETURN id, wrote.affiliations AS affiliations, count(*) AS authorships
