// The record of the latest load.
MATCH (load:FieldrankLoad)
RETURN properties(load) AS load ORDER BY load.revision DESC LIMIT 1
