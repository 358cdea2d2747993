"""Whether a model has trained for long enough, as validation texts judge it."""

from paravec.experiments.claims import TOLERANCE


def still_rising(shorter: float, longer: float) -> bool:
    """Whether training twice as long raised a validation score (%) enough to change an answer."""
    return longer - shorter > TOLERANCE
