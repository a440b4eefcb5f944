// The organizations that any paper names together with this one.
MATCH (:Organization {id: $id})<-[:AFFILIATED_WITH]-()-[:AFFILIATED_WITH]->(partner)
RETURN collect(DISTINCT id(partner)) AS nodes
