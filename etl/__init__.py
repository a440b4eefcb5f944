"""Files and APIs to validated records and tables. Knows no database."""
