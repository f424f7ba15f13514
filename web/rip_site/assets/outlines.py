"""Makes SVG outlines smaller."""

from fontTools.pens.recordingPen import RecordingPen  # type: ignore[import-untyped]
from fontTools.svgLib import SVGPath  # type: ignore[import-untyped]

COMMANDS = {"moveTo": "m", "lineTo": "l", "curveTo": "c", "qCurveTo": "q"}


def rounded(shapes: str, scale: float) -> str:
    """Filled `shapes` as the data of one path, scaled, in whole steps from point to point."""
    pen = RecordingPen()
    SVGPath.fromstring(f"<svg>{shapes}</svg>").draw(pen)
    data = []
    here = start = (0, 0)
    for verb, exact in pen.value:
        # Points are rounded rather than steps, so that errors do not add up.
        points = [(round(x * scale), round(y * scale)) for x, y in exact]
        if points:
            steps = " ".join(f"{x - here[0]} {y - here[1]}" for x, y in points)
            data.append(COMMANDS[verb] + steps.replace(" -", "-"))
            here = points[-1]
            start = here if verb == "moveTo" else start
        else:
            data.append("z")
            here = start
    return "".join(data)
