// The files of each load.
MATCH (load:FieldrankLoad)
RETURN load.files AS files, load.formats AS formats, load.records AS records, load.unusable AS unusable
ORDER BY load.revision
