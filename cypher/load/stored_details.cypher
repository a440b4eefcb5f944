// The rest of some papers, in the order of `graphdb.load.stored`.
UNWIND $chunk AS key
MATCH (paper:Paper {key: key})
RETURN collect([
  key, paper.title, paper.year, paper.abstract, paper.keywords, paper.fos, paper.type, paper.retracted,
  paper.source_citations, paper.reference_count, paper.pending, paper.text_references,
  [(paper)-[c:CITES]->(cited:Paper) | [
    CASE c.evidence WHEN 'metadata' THEN c.local_factor END, c.self_citation, c.listed, c.evidence,
    c.reference, cited.key, CASE WHEN c.evidence <> 'metadata' THEN properties(c) END
  ]]
]) AS rows
