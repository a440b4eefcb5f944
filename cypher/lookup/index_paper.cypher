// Finds papers by the words of their title.
CREATE FULLTEXT INDEX fieldrank_paper_words IF NOT EXISTS FOR (paper:Paper) ON EACH [paper.title]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
