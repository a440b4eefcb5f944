// What keywords are sought in, for some papers, as columns. No term spans the sign that parts the texts.
MATCH (paper) WHERE id(paper) IN $nodes
RETURN collect(id(paper)) AS node,
       collect(reduce(text = coalesce(paper.title, ''), term IN coalesce(paper.keywords, []) + coalesce(paper.fos, [])
                      | text + '|' + term) + '|' + coalesce(paper.abstract, '')) AS text
