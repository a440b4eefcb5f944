// The fingerprint of the stored record under each key, or null.
UNWIND $keys AS key
OPTIONAL MATCH (record:FieldrankRecord {key: key})
OPTIONAL MATCH (paper:Paper {key: key})
RETURN collect(coalesce(record.fingerprint, paper.fingerprint, 'none')) AS fingerprints
