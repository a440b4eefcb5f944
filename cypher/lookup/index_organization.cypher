// Finds organizations by the words of their name.
CREATE FULLTEXT INDEX fieldrank_organization_words IF NOT EXISTS FOR (organization:Organization) ON EACH [organization.name]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
