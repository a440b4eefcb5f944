// The sources in which too small a share of the papers has any reference.
MATCH (paper:Paper)
WITH paper.source AS source, avg(sign(paper.reference_count)) AS citing
WHERE citing < $share AND source <> 'fulltext'
RETURN source ORDER BY source
