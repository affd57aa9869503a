"""The one exception that means "your input needs mending", as opposed to a bug."""


class ZooError(ValueError):
    """A stimulus, setting, file or model folder that cannot be used. The message says why."""
