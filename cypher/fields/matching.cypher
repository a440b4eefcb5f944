// Which of some papers hold a pattern in their title, abstract, keywords or fields of study.
MATCH (paper) WHERE id(paper) IN $nodes
  AND (paper.title =~ $pattern OR paper.abstract =~ $pattern
       OR any(term IN coalesce(paper.keywords, []) + coalesce(paper.fos, []) WHERE term =~ $pattern))
RETURN collect(id(paper)) AS node
