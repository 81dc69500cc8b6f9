"""What an answer must agree with: the question's names and numbers, its type, and what is still so."""
