"""Raised numbers, which a document's text keeps as `¹²⁻¹⁴`."""

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"

RAISE = str.maketrans("0123456789-–−‐", _RAISED + "⁻⁻⁻")
LOWER = str.maketrans(_RAISED, "0123456789-")
