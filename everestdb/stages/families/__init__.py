"""From candidates to families and their domains: steps 9 and 10."""
