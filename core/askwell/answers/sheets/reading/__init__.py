"""From one document and one column to the candidates for their cell."""
