"""The network that sees a drawing's ink, and not the order in which it was drawn."""
