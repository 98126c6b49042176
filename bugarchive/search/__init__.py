"""Full-text search: the query language, the index, its two engines, and similar bugs."""
