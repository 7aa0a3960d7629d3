"""The terminal browser behind `everestdb browse`."""
