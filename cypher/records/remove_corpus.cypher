// Deletes the papers and all that was made of them, in one transaction. For the demo's small corpus only.
MATCH (record:Fieldrank)
SET record.revision = 0, record.changing = null
WITH record
MATCH (node:Paper|Author|Organization|Venue|Field|FieldrankLoad|FieldrankRanking|FieldrankEvaluation)
DETACH DELETE node
