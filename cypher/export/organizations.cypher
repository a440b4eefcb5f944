// The internal ids of some organizations, as columns.
MATCH (organization:Organization) WHERE organization.id IN $nodes
RETURN collect(organization.id) AS id, collect(id(organization)) AS node
