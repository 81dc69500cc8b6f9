"""The form that an answer should take, and the sides of a comparison."""
