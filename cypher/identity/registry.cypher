// The stored ROR registry, as a gzipped CSV file.
MATCH (c:FieldrankCorrection {kind: 'ror'})
RETURN c.data AS data
