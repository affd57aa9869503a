"""What users type or save: checks, files, the one table reader, and the one rule for writing."""
