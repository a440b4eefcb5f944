// The DOIs that are not yet known to be retracted.
UNWIND $dois AS doi
WITH doi WHERE NOT EXISTS { (:FieldrankRetraction {doi: doi}) }
RETURN doi
