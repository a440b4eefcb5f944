// The user's corrections, whatever they hold.
MATCH (correction:FieldrankCorrection)
RETURN collect(properties(correction)) AS corrections
