// What a match is judged by, for papers named by their own key or an alias's.
UNWIND $keys AS asked
OPTIONAL MATCH (own:Paper {key: asked})
OPTIONAL MATCH (:FieldrankAlias {key: asked})-[:ALIAS_OF]->(merged:Paper)
WITH asked, coalesce(own, merged) AS paper WHERE paper IS NOT NULL
RETURN asked, paper.key AS key, paper.title AS title, paper.year AS year, paper.doi AS doi,
       paper.text_references AS text_references,
       [(paper)<-[:WROTE]-(author:Author) | author.name] AS authors
