// Which of Fieldrank's labels some node has.
WITH {Paper: COUNT { (:Paper) }, Author: COUNT { (:Author) }, Organization: COUNT { (:Organization) },
      Venue: COUNT { (:Venue) }, Field: COUNT { (:Field) }} AS counts
UNWIND keys(counts) AS label
WITH label WHERE counts[label] > 0
RETURN label ORDER BY label
