"""How mail gets in and out: storing it, deriving bugs from it, syncing and forgetting."""
