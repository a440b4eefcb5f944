// Lets the leading papers by a corpus-wide score be read without a scan.
CREATE INDEX `influence_of_papers` IF NOT EXISTS FOR (paper:Paper) ON (paper.`influence`)
