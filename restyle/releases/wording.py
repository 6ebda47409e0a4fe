"""Decisions as people read them: a sentence, and a table that is both plain text and Markdown."""

from collections.abc import Sequence

from restyle.releases.records import Event, GateVerdict, Scores

_MEASURES = ("acceptable", "usable", "style", "meaning", "fluency", "joint", "self_bleu")


def headline(event: Event) -> str:
    if event.verdict and event.verdict.reasons:
        return f"Refused: {'; '.join(event.verdict.reasons)}."
    return f"Release {event.release} is live."


def nothing_new(earlier: Event, live: int | None) -> str:
    if not earlier.model and earlier.verdict:
        past = f"data was refused on {earlier.time:%Y-%m-%d}, since {'; '.join(earlier.verdict.reasons)}"
    elif earlier.release is None:
        past = f"model was refused on {earlier.time:%Y-%m-%d}"
    else:
        past = f"model is release {earlier.release}"
    return f"Nothing new: this {past}." + (f" Release {live} is live." if live else " No release is live.")


def comparison(event: Event) -> str:
    if (verdict := event.verdict) is None or not event.model:
        return ""
    models = {"candidate": verdict.candidate, f"release {event.previous}": verdict.live}
    rows = [[name, *(_score(scores, m) for m in _MEASURES)] for name, scores in models.items() if scores]
    test = "" if verdict.p is None else f" Paired test: p = {verdict.p:.3f}."
    accuracy = "not known" if verdict.judge_accuracy is None else f"{verdict.judge_accuracy:.1f}%"
    details = f"{verdict.rows} held-out rows. The judge's accuracy is {accuracy}.{test}"
    details = " ".join([*filter(None, [estimate(verdict)]), details, *verdict.notes])
    return f"{table(['model', *_MEASURES], rows)}\n\n{details}" if rows else details


def estimate(verdict: GateVerdict, whose: str = "its") -> str:
    """Empty for a verdict from before the estimate."""
    share, low, high = ((verdict.candidate or {}).get(f"acceptable{end}") for end in ("", "_low", "_high"))
    if share is None or low is None or high is None or verdict.copied is None:
        return ""
    labelled = ", by model-labelled verdicts" * bool(verdict.model_labelled)
    return (
        f"A reader would accept about {per_cent(share)} of {whose} rewrites{labelled} (95% interval "
        f"{low:.0f} to {high:.0f}), and {per_cent(verdict.copied)} of the texts as they are."
    )


def per_cent(share: float) -> str:
    """Never rounded to all or none."""
    return f"{share:.0f}%" if 1 <= share <= 99 or share in (0, 100) else f"{share:.1f}%"


def history(events: Sequence[Event], live: int | None, on_disk: Sequence[int]) -> str:
    rows = []
    for event in events:
        if event.verdict and event.verdict.reasons:
            note = "; ".join(event.verdict.reasons)
        elif event.release == live:
            note = "live"
        else:
            note = "" if event.release in on_disk else "removed"
        note = "; ".join(filter(None, [note, event.damage, "accepted a loss of rows" * event.accepted_loss]))
        scores = (event.verdict.candidate, event.verdict.live) if event.verdict else (None, None)
        when, shares = f"{event.time:%Y-%m-%d %H:%M}", list(map(_headline_score, scores))
        rows.append([when, event.action, str(event.release or ""), event.data_hash[:8], *shares, note])
    return table(["time (UTC)", "event", "release", "data", "acceptable", "against", "note"], rows)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The last column is not padded to its longest cell, which may be a sentence."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    widths[-1] = len(header[-1])
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _headline_score(scores: Scores | None) -> str:
    """Older releases were decided by `usable`, and the oldest by the joint score."""
    if not scores or "acceptable" in scores:
        return _score(scores, "acceptable")
    measure = "usable" if "usable" in scores else "joint"
    return f"{measure} {_score(scores, measure)}"


def _score(scores: Scores | None, measure: str) -> str:
    value = scores.get(measure) if scores else None
    return "" if value is None else f"{value:.1f}"
