"""The method, a stage to a file: prepare, the rounds, then families."""
