// What a database without papers may hold already: the user's corrections, and retracted DOIs.
RETURN COLLECT { MATCH (correction:FieldrankCorrection) RETURN properties(correction) } AS corrections,
       COLLECT { MATCH (retraction:FieldrankRetraction) RETURN retraction.doi } AS retracted
