"""Full texts in any of four formats to one document type, with markers matched to references."""
