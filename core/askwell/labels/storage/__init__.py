"""Labels as rows of the project file."""
