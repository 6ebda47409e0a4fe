"""What the judges say of each rewrite, and what people say."""

import pyarrow as pa

from restyle.artifacts.parquet import added, column
from restyle.artifacts.schemas.corpus import CASES
from restyle.artifacts.schemas.outputs import OUTPUTS

PASS = 0.5  # of `meaning` and of `fluency`

_BLEU = [
    column(name, pa.list_(pa.int32()), f"The attempt's counts for corpus BLEU against {against}")
    for name, against in (
        ("self_bleu", "the source"),
        ("ref_bleu", "the first reference, if there is one"),
        ("multi_bleu", "all references, if there are any"),
    )
]
_VERDICTS = [("accurate", pa.bool_()), ("styled", pa.bool_())]
_STYLE = [
    column(
        "probability", pa.float64(), "The style judge's probability that the attempt has the target style"
    ),
    column("accurate", pa.bool_(), "The style judge picks the target for the attempt"),
    column("styled", pa.bool_(), "It picks the target for the output, and the source's style for no clause"),
]
_LIKELIHOOD = [
    column("log10_probability", pa.float64(), "Of the attempt and `</s>`, by the target's n-gram model"),
    column("words", pa.int32(), "How many words the attempt has"),
    column("unknown", pa.int32(), "How many of those the n-gram model has not seen"),
]

# All that the papers' measures need of a text.
PAPER_SCORES = pa.schema([*_STYLE, *_LIKELIHOOD, *_BLEU])

SCORES = pa.schema(
    [
        column("case", pa.int32(), "The row of the test set, from 0"),
        *map(CASES.field, ("source", "style", "target")),
        OUTPUTS.field("output"),
        *_STYLE,
        column("fluent", pa.bool_(), "A language model finds the output about as likely as its source"),
        column("kept", pa.bool_(), "The source's words are still in the output"),
        column("joint", pa.bool_(), "`styled`, `fluent` and `kept`"),
        column("copied", pa.bool_(), "The output has the same tokens as the source"),
        *_LIKELIHOOD,
        *_BLEU,
        column(
            "opinions",
            pa.list_(pa.struct([("judge", pa.string()), *_VERDICTS])),
            "The verdicts of `evaluation.extra_judges`",
        ),
        added("meaning", pa.float64(), "How well the output keeps the meaning or the topic, from 0 to 1"),
        added("fluency", pa.float64(), "How fluent the output is, from 0 to 1. Null outside English"),
        added("usable", pa.bool_(), f"`styled`, and neither `meaning` nor `fluency` is under {PASS}"),
        added("chrf", pa.list_(pa.int32()), "The attempt's counts for corpus chrF against all references"),
        added(
            "attempt", pa.string(), "The rewrite before the checker. If null, every column is of the output"
        ),
        added("checked_accurate", pa.bool_(), "The style judge picks the target for the output"),
        added("acceptable", pa.float64(), "The judges' chance that a reader accepts the attempt"),
        added("source_acceptable", pa.float64(), "Their chance that a reader accepts the source as it is"),
    ]
)

SWEEP_SCORES = pa.schema([("strength", pa.float64()), ("accurate", pa.bool_()), *_BLEU])

# A plugin's metric, in the order of the scores. `inputs` is a hash of the settings and texts that made it.
METRIC_VALUES = pa.schema(
    [
        column("value", pa.float64(), "Its number for the rewrite. Null if it gave none"),
        ("inputs", pa.string()),
    ]
)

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
_ITEM = column("item", pa.string(), "A rewrite's code, which is a hash of its source, target and text")
RATING_KEY = pa.schema(
    [
        _ITEM,
        column("system", pa.string(), "A system that wrote it"),
        *map(OUTPUTS.field, ("source", "target", "output")),
    ]
)

ASPECTS = {"style": range(1, 6), "content": range(1, 6), "fluency": range(1, 6), "consistency": range(3)}
_RATER = column("rater", pa.string(), "Who rated it")
RATINGS = pa.schema(
    [
        _RATER,
        _ITEM,
        *(
            column(name, pa.int8(), f"The rating, from {scale[0]} to {scale[-1]}. Null if it was skipped")
            for name, scale in ASPECTS.items()
        ),
    ]
)

VERDICTS = pa.schema(
    [
        _RATER,
        column("model_labelled", pa.bool_(), "The rater is a model, and not a person"),
        _ITEM,
        CASES.field("source"),
        column("style", pa.string(), "The source's style, if it is known"),
        CASES.field("target"),
        column("output", pa.string(), "The rewrite that the rater saw"),
        column("accepted", pa.bool_(), "The rater accepts it as it is"),
        column("correction", pa.string(), "What a person wrote in its place, if anything"),
        column("fault", pa.string(), "Why a model rejected it: `style`, `broken` or `meaning`"),
        column(
            "split",
            pa.string(),
            "Its source was then `train` (`paired`, with a pair), `dev`, `test` or a file's `input`",
        ),
        added(
            "qualities",
            pa.map_(pa.string(), pa.float64()),
            "Its uncalibrated quality, by each method that wrote it. Null for a test row",
        ),
    ]
)
