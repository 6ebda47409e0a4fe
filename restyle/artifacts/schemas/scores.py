"""What the judges say of each rewrite, and what people say."""

import pyarrow as pa

from restyle.artifacts.parquet import added

PASS = 0.5  # of `meaning` and of `fluency`

# Counts that `metrics.bleu` sums into a corpus score. Null where the case has no reference.
_BLEU = [(name, pa.list_(pa.int32())) for name in ("self_bleu", "ref_bleu", "multi_bleu")]
# The judge picks the target; and, besides, no clause is left in the source's style.
_VERDICTS = [("accurate", pa.bool_()), ("styled", pa.bool_())]
_STYLE = [("probability", pa.float64()), *_VERDICTS]  # of the target, by the style judge
# By the target's n-gram model. The probability is with `</s>`.
_LIKELIHOOD = [("log10_probability", pa.float64()), ("words", pa.int32()), ("unknown", pa.int32())]

# All that the papers' measures need of a text.
PAPER_SCORES = pa.schema([*_STYLE, *_LIKELIHOOD, *_BLEU])

# `probability`, each `accurate`, the likelihood, BLEU and chrF are of the attempt; the rest, of the output.
SCORES = pa.schema(
    [
        ("case", pa.int32()),  # the row of the test cases
        ("source", pa.string()),
        ("style", pa.string()),
        ("target", pa.string()),
        ("output", pa.string()),
        *_STYLE,
        ("fluent", pa.bool_()),
        ("kept", pa.bool_()),
        ("joint", pa.bool_()),
        ("copied", pa.bool_()),
        *_LIKELIHOOD,
        *_BLEU,
        ("opinions", pa.list_(pa.struct([("judge", pa.string()), *_VERDICTS]))),  # of the extra judges
        added("meaning", pa.float64()),
        added("fluency", pa.float64()),  # null where the language has no judge of it
        added("usable", pa.bool_()),
        added("chrf", pa.list_(pa.int32())),  # counts, as for BLEU
        added("attempt", pa.string()),  # where it is null, every column is of the output
        added("checked_accurate", pa.bool_()),  # `accurate`, of the output
    ]
)

SWEEP_SCORES = pa.schema([("strength", pa.float64()), ("accurate", pa.bool_()), *_BLEU])

# What the pretrained judges made of the sources, which every system shares.
SURPRISALS = pa.schema(
    [
        ("judge", pa.string()),
        ("text", pa.string()),
        ("ids", pa.list_(pa.int32())),
        ("nats", pa.list_(pa.float32())),
    ]
)
# `vectors` are float16.
TOKEN_VECTORS = pa.schema([("text", pa.string()), ("tokens", pa.int32()), ("vectors", pa.binary())])

WORD_COUNTS = pa.schema([("style", pa.string()), ("word", pa.string()), ("count", pa.int64())])

# Which systems wrote each item of a rating sheet. Raters never see this.
RATING_KEY = pa.schema([(name, pa.string()) for name in ("item", "system", "source", "target", "output")])

ASPECTS = {"style": range(1, 6), "content": range(1, 6), "fluency": range(1, 6), "consistency": range(3)}
RATINGS = pa.schema([("rater", pa.string()), ("item", pa.string()), *((name, pa.int8()) for name in ASPECTS)])
