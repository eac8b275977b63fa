"""Points as people type them."""

from sdviz.errors import SdvizError


def points_from(text: str | None) -> float:
    try:
        return float((text or "").replace("−", "-"))
    except ValueError:
        raise SdvizError(f"'{text or ''}' is not a number of points. Write 20 or -2.5.") from None
