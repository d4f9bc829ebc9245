"""What compiled specifications use while they run."""
