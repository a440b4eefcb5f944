// Puts corrections back into a store that the importer has replaced, unless they are there already.
WITH $corrections AS corrections WHERE NOT EXISTS { (:FieldrankCorrection) }
UNWIND corrections AS properties
CREATE (correction:FieldrankCorrection) SET correction = properties
