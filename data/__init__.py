"""Annotations and demo material that ship in the wheel."""
