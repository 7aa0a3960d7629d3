"""What a stage is, and what several stages share. No stage imports another."""
