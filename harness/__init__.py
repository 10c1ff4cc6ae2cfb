"""Plans, runs and resumes batches of episodes."""
