// Separately shipped citations whose sentences no model has read, and whose papers are both loaded.
MATCH (citation:FieldrankCitation) WHERE citation.unread
  AND (EXISTS { (:Paper {key: citation.citing}) } OR EXISTS { (:FieldrankAlias {key: citation.citing}) })
  AND (EXISTS { (:Paper {key: citation.cited}) } OR EXISTS { (:FieldrankAlias {key: citation.cited}) })
RETURN citation.citing AS citing, citation.cited AS cited, citation.sentences AS sentences
