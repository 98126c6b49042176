"""Two versions compared, and a release against the one before it: the pages and the API."""
