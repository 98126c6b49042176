"""What a digest holds: the week's regressions, or those of undated mail."""
