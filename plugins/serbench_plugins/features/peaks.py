"""Refining a sampled peak, inside compiled kernels."""

from serbench_plugins.features.kernels import kernel


@kernel(error_model="numpy")
def vertex(below: float, peak: float, above: float) -> tuple[float, float]:
    """The top of the parabola through a local maximum and its neighbours: its offset in samples, and its height."""
    shift = (above - below) / (2 * ((peak - below) + (peak - above)))
    return shift, peak + shift * (above - below) / 4
