"""The columns that several tables share, and those of the leaderboard, with what each means."""

from restyle.metrics.custom import PREFIX, metric_named
from restyle.tasks.report.provenance import Provenance
from restyle.tasks.report.tables import Column

SYSTEM = Column("system", "System")
DIRECTION = Column("direction", "Direction")
LEARNT = Column("learnt_from", "Learnt from")
SEEDS = Column("seeds", "Seeds", 0, "How many training runs its figures are the mean of")
REMARKS = Column("remarks", "Remarks")
ACCEPTABLE = Column(
    "acceptable",
    "Acceptable",
    1,
    "Per cent of best attempts that a reader would accept, by the judges' estimate and any verdicts",
    with_interval=True,
)
USABLE = Column(
    "usable", "Usable", 1, "Per cent of rewrites that pass Style, Meaning and Fluency", with_interval=True
)
JOINT = Column(
    "joint",
    "Joint",
    1,
    "Per cent that pass Style, Fluent and Kept, which favour small edits",
    with_interval=True,
)
HEADLINES = {column.key: column for column in (ACCEPTABLE, USABLE, JOINT)}
STYLE = Column("style", "Style", 1, "The whole has the target style, and no clause the source's")
ACCURACY = Column(
    "accuracy", "Acc.", 1, "Per cent of attempts that the style judge gives to the target style"
)
CHECKED_ACCURACY = Column(
    "checked_accuracy", "Acc. checked", 1, "Accuracy of what a user gets, after the checker"
)
MINUTES = Column(
    "minutes", "Train min.", 1, "CPU-minutes of training, with the shared networks' and the checker's"
)
SPEED = Column("speed", "Sent./s", 1, "Sentences rewritten in a CPU-second")
SECONDS = Column("seconds", "Seconds a sentence", 4, "Of the CPU, and of waiting for a served teacher")
PPL_PAPER = Column("ppl_paper", "PPL (TSST)", 0, "The same with </s> scored but not counted, as TSST has it")
CHRF = Column("chrf", "chrF", 1, "Shared runs of characters, against the closest human rewrite")
GM = Column("gm", "GM", 2, "Fourth root of accuracy x self-BLEU x BLEU-1ref / ln PPL (TSST)")
BUDGET = Column("budget_share", "Budget %", 0, "Training examples allowed, against the preset's")


def bleus(references: int) -> list[Column]:
    """Those that the data allows, of which the last measures content best."""
    return [
        Column("self_bleu", "Self-BLEU", 1, "BLEU against the source"),
        Column("ref_bleu", "BLEU-1ref", 1, "BLEU against the first human rewrite"),
        Column("multi_bleu", f"BLEU-{references}ref", 1, "BLEU against all the human rewrites"),
    ][: 1 + min(references, 2)]


def metric_column(name: str) -> Column:
    metric = metric_named(name)
    return Column(PREFIX + name, metric.title, metric.digits, metric.meaning, with_interval=True)


def headline_and_tests(headline: Column, provenance: Provenance) -> list[Column]:
    return [
        headline,
        Column("p", "p", 3, f"Paired bootstrap test of {headline.title} against the best system's"),
        STYLE,
        Column("meaning", "Meaning", 1, f"Pretrained models find the source's {provenance.keeps} kept"),
        Column("fluency", "Fluency", 1, "Its words fit their places, and it does not repeat itself"),
    ]


def other_measures(headline: Column, provenance: Provenance) -> list[Column]:
    opinions = [
        Column(f"{measure}_{judge}", f"{title} ({judge})", 1, f"The same, with {judge} as the style judge")
        for judge in provenance.extra_judges
        for measure, title in (("accuracy", "Acc."), ("joint", "Joint"))
    ]
    return [
        *[USABLE._replace(with_interval=False)] * (headline == ACCEPTABLE),
        *[JOINT] * (headline != JOINT),
        Column("fluent", "Fluent", 1, "For Joint: a language model finds it about as likely as its source"),
        Column("kept", "Kept", 1, "For Joint: the source's words are still there"),
        ACCURACY,
        *opinions,
        CHECKED_ACCURACY,
        *bleus(provenance.data["references"]),
        *[CHRF] * bool(provenance.data["references"]),
        Column("ppl", "PPL", 0, "Perplexity under the target style's n-gram model"),
        PPL_PAPER,
        Column("unknown", "Unk. %", 1, "Per cent of words that the n-gram model has not seen"),
        GM,
    ]
