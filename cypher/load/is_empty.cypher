// Whether the database holds nothing but the records with these labels.
RETURN NOT EXISTS { MATCH (node) WHERE none(label IN labels(node) WHERE label IN $labels) } AS empty
