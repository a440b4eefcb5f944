// How many records were joined by their DOI to a paper of another source.
RETURN COUNT { (:FieldrankAlias) } AS aliases
