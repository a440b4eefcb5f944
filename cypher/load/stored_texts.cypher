// The long texts of some papers.
UNWIND $keys AS key
MATCH (paper:Paper {key: key})
RETURN key, paper.abstract AS abstract, paper.keywords AS keywords, paper.fos AS fos
