"""Merging and ranking candidates, with the graph's facts and the user's verdicts."""
