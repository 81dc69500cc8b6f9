"""Tables: their rows, their headers and the numbers in them."""
