"""Model calls, LLM and scripted players, and judges."""
