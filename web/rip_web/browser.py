"""The one module that touches the browser."""

from pyscript import window

from rip_web.startup import first_paint


def start() -> None:
    window.ripPage.show(first_paint())
    window.performance.mark("rip:ready")
