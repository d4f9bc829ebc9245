"""The sweeps that ship in the wheel."""
