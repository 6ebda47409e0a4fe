"""What the estimate rests on, in words."""

from restyle.metrics.calibration import Calibrations
from restyle.releases.records import GateVerdict


def basis(calibrations: Calibrations, verdict: GateVerdict) -> str:
    scored = f"Automatic judges scored {verdict.rows:,} test rows."
    return f"{scored} {_calibration(calibrations)} {_verdicts(verdict)}"


def _calibration(calibrations: Calibrations) -> str:
    targets = calibrations.targets.values()
    accuracies = [target.accuracy for target in targets if target.accuracy is not None]
    if not accuracies or len(accuracies) < len(targets):
        return "With too few examples of a style, they go by meaning, fluency and the size of an edit."
    fewest = min(target.examples for target in targets)
    source = "pairs and damaged copies of them" if calibrations.has_pairs else "labelled sentences"
    each = " for each style" * (len(targets) > 1)
    return (
        f"They were calibrated on {fewest:,} {source}{each}, and tell the style of {min(accuracies):.0f}% of "
        "held-out texts."
    )


def _verdicts(verdict: GateVerdict) -> str:
    if not verdict.verdicts:
        return (
            "No reader has checked them, so the interval allows for their error. Fifty verdicts with "
            "`restyle ratings review` would narrow it."
        )
    counts = {
        "by people": verdict.verdicts - verdict.model_labelled,
        "model-labelled": verdict.model_labelled,
    }
    given = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    return f"Verdicts corrected them: {given}."
