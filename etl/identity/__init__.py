"""Which strings name the same organization, venue or author."""
