"""The inquest: a crime in Middleham, and witnesses who are not all to be believed."""
