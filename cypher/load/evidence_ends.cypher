// The paper behind each key, which may be an alias's, and its authors.
UNWIND $keys AS key
OPTIONAL MATCH (own:Paper {key: key})
OPTIONAL MATCH (:FieldrankAlias {key: key})-[:ALIAS_OF]->(merged:Paper)
WITH key, coalesce(own, merged) AS paper WHERE paper IS NOT NULL
RETURN key, paper.key AS paper, [(paper)<-[wrote:WROTE]-(author:Author) | [author.key, wrote.name]] AS authors
