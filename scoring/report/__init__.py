"""Reports: files become episode summaries, those become sections, and sections are shown in four forms."""
