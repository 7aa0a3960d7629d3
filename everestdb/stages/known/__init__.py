"""The stages of a build that starts from known domains. The others see those only as masked stretches."""
