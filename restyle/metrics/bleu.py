"""BLEU as sacrebleu counts it, a sentence at a time, so that any resample of a corpus is only a sum."""

from collections.abc import Sequence

import numpy as np
import sacrebleu

ORDER = 4
WIDTH = 2 + 2 * ORDER

_SENTENCE_BLEU = sacrebleu.BLEU(tokenize="none", effective_order=True, force=True)


def statistics(output: str, references: Sequence[str]) -> list[int] | None:
    """Of tokenised text: its length, the closest reference's, then matches and totals by order."""
    if not references:
        return None
    score = _SENTENCE_BLEU.sentence_score(output, references)
    return [score.sys_len, score.ref_len, *score.counts, *score.totals]


def corpus_bleu(sums: np.ndarray) -> np.ndarray:
    """From summed `statistics` [..., WIDTH], with sacrebleu's default smoothing. NaN where there are none."""
    length, reference = sums[..., 0], sums[..., 1]
    matches, totals = sums[..., 2 : 2 + ORDER], sums[..., 2 + ORDER :]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, -1))
    with np.errstate(divide="ignore", invalid="ignore"):
        score = 100 * np.exp(np.log(smoothed / totals).mean(-1) + np.minimum(0, 1 - reference / length))
    score = np.where(matches.any(-1) & totals.all(-1), score, 0)
    return np.where(sums.any(-1), score, np.nan)


def signature(references: int) -> str:
    """sacrebleu's description of a corpus score. The text is in lower case before it gets there."""
    bleu = sacrebleu.BLEU(tokenize="none", lowercase=True, references=[["."]] * references)
    return str(bleu.get_signature())
