"""What one page draws: its text, its rules and shading, and what was filled in or remarked on it."""
