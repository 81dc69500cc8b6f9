"""From a question and a table to ranked queries, as in Pasupat and Liang (2015)."""
