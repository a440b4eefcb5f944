// The organization with an id.
MATCH (organization:Organization {id: $text})
RETURN id(organization) AS node, organization.id AS key, organization.id AS id, organization.name AS name,
       null AS year, COUNT { (organization)<-[:AFFILIATED_WITH]-() } AS size
