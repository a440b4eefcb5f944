"""Speed against peers, and the quality figures in the docs. Not part of the installed package."""
