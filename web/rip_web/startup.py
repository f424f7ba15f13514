"""What can be done before the page exists: the first paint, and warming up for a snapshot."""

from rip_web.templating import environment


def first_paint() -> str:
    """The start screen as a first visit sees it, for the build to put in the page."""
    return environment().get_template("start.html").render()


def warm_up() -> None:
    """Import and exercise the app on a throwaway store, so a memory snapshot holds it all."""
    first_paint()
