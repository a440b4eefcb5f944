"""Arrays and text to scores. Knows no database and no dump."""

import os

# torch reads this at its first tensor. With small pages, faults take half of a large network's training.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
