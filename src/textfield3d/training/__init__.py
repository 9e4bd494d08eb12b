"""Training: the stages, and the one trainer that runs, logs and resumes them."""
