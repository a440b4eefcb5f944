"""The experiments of GAEPIM's section 4: their design, their measures, and their tables and plots."""
