// The authors with an id or a key.
CALL () {
  MATCH (author:Author {id: $text}) RETURN author
  UNION MATCH (author:Author {key: $text}) RETURN author
}
RETURN id(author) AS node, author.key AS key, author.id AS id, coalesce(author.name, '') AS name,
       null AS year, COUNT { (author)-[:WROTE]->() } AS size
