"""Questions over tables: queries, the grids that they run on, and the answers that they give."""
