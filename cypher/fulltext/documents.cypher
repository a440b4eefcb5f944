// Every full text that was added, without its paragraphs.
MATCH (document:FieldrankDocument)
RETURN document.digest AS digest, document.file AS file, document.record AS record,
       document.cited AS cited, document.corrections AS corrections, document.models AS models,
       document.chosen AS chosen, document.paper AS paper, document.revision AS revision,
       document.origin AS origin, document.content AS content
