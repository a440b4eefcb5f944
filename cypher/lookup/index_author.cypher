// Finds authors by the words of their name.
CREATE FULLTEXT INDEX fieldrank_author_words IF NOT EXISTS FOR (author:Author) ON EACH [author.name]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
