// Records a load.
MATCH (database:Fieldrank)
CREATE (load:FieldrankLoad)
SET load = $load, load.revision = database.revision, load.finished = toString(datetime())
