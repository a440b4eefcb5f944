// Finds citations by their class. It is made with the first class, since filling it scans every citation.
CREATE INDEX fieldrank_CITES_citation_class IF NOT EXISTS FOR ()-[citation:CITES]-() ON (citation.citation_class)
