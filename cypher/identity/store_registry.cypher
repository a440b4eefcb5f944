// Replaces the ROR registry, or removes it where $data is null.
CALL () { MATCH (c:FieldrankCorrection {kind: 'ror'}) DELETE c }
WITH $data AS data WHERE data IS NOT NULL
CREATE (:FieldrankCorrection {kind: 'ror', name: $digest, data: data})
