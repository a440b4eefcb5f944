// Marks every score as outdated, after a change that was made in one transaction.
MATCH (record:Fieldrank) WHERE record.revision > 0
SET record.revision = record.revision + 1
WITH record
MATCH (ranking:FieldrankRanking)
SET ranking.outdated = true
