"""What differs from one model provider to the next, and every workaround for litellm."""
