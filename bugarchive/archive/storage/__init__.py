"""How things are kept: formats, write transactions, migration, the export and its check."""
