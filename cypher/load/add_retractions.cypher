// Keeps retracted DOIs apart from the papers, so that they outlast a reload and reach papers yet to come.
UNWIND $rows AS doi
MERGE (:FieldrankRetraction {doi: doi})
