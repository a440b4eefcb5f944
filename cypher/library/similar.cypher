// The papers most like a paper, by the cosine of their GAEPIM embeddings.
// $paper (paper)  Its id
// $field = null  A field's name, or null for the whole corpus
// $limit = 10  How many rows
MATCH (paper:Paper) WHERE paper.id = $paper OR paper.key = $paper
CALL () {
  WITH 1 AS corpus WHERE $field IS NULL
  MATCH (other:Paper) WHERE other.`gcnpim` IS NOT NULL RETURN other
  UNION ALL
  MATCH (:Field {name: $field})<-[:IN_FIELD]-(other) RETURN other
}
WITH paper.`gcnpim_embedding` AS own, other.`gcnpim_embedding` AS theirs, other
WHERE other <> paper AND any(value IN own WHERE value <> 0) AND any(value IN theirs WHERE value <> 0)
// Neo4j maps the cosine to the range from 0 to 1.
WITH other, 2 * vector.similarity.cosine(own, theirs) - 1 AS similarity
ORDER BY similarity DESC, other.id LIMIT toInteger($limit)
RETURN other.id AS id, other.title AS title, other.year AS year, similarity
