// The organizations of a country.
MATCH (organization:Organization) WHERE organization.country = $country
RETURN collect([id(organization), organization.id]) AS organizations
