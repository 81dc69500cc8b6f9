"""An open project and its background jobs, as the pages see them."""
