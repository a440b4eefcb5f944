"""One reader for each format of dump, and the table that tells them apart."""
