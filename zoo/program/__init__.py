"""The SavedModel: its signatures, and how weights become one."""
