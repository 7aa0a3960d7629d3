"""Known domains: attaching them, novelty and evaluation."""
