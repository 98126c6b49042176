"""How digests and status reports are worded: as text, Markdown and HTML."""
