// The papers that cite any of these.
UNWIND $keys AS key
MATCH (:Paper {key: key})<-[:CITES]-(citing:Paper)
RETURN collect(DISTINCT citing.key) AS keys
