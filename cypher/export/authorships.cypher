// Who wrote some papers, and for which organizations, as columns.
MATCH (paper)<-[wrote:WROTE]-(author) WHERE id(paper) IN $nodes
RETURN collect(id(paper)) AS paper, collect(id(author)) AS author, collect(wrote.position) AS position,
       collect(coalesce(wrote.organizations, [])) AS organizations
