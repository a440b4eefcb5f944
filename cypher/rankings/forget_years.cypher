// Removes the sums by year, since an organization may no longer be large enough to get new ones.
MATCH (organization:Organization) WHERE organization.`influence_by_year` IS NOT NULL
REMOVE organization.`influence_by_year`
