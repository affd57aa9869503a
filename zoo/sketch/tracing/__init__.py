"""From a picture of line art to its centre lines."""
