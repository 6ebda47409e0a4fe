"""Decisions as people read them: a sentence, and a table that is both plain text and Markdown."""

from collections.abc import Sequence

from restyle.releases.records import Event, Scores

_MEASURES = ("usable", "style", "meaning", "fluency", "joint", "self_bleu")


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
    return f"{table(['model', *_MEASURES], rows)}\n\n{details}" if rows else details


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
        when, usable = f"{event.time:%Y-%m-%d %H:%M}", list(map(_headline_score, scores))
        rows.append([when, event.action, str(event.release or ""), event.data_hash[:8], *usable, note])
    return table(["time (UTC)", "event", "release", "data", "usable", "against", "note"], rows)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The last column is not padded to its longest cell, which may be a sentence."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    widths[-1] = len(header[-1])
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _headline_score(scores: Scores | None) -> str:
    """Releases from before `usable` were decided by the joint score."""
    return (
        f"joint {_score(scores, 'joint')}" if scores and "usable" not in scores else _score(scores, "usable")
    )


def _score(scores: Scores | None, measure: str) -> str:
    value = scores.get(measure) if scores else None
    return "" if value is None else f"{value:.1f}"
