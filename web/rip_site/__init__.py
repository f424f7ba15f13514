"""Builds and serves the static site. None of this runs in the browser but `boot` and `inside`."""


class BuildError(Exception):
    """The site cannot be built, for a reason that the message tells the user how to mend."""
