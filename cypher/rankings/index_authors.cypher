// Lets the leading authors by a corpus-wide score be read without a scan.
CREATE INDEX `influence_of_authors` IF NOT EXISTS FOR (author:Author) ON (author.`influence`)
