"""Whose each benchmark's training data is, and on what terms. docs/benchmarks.md has the rest."""

from typing import NamedTuple

from restyle.corpora.settings import Benchmark


class Credit(NamedTuple):
    authors: str
    licence: str


_YELP = Credit("Li et al. 2018, after Shen et al. 2017", "CC BY-SA 4.0")
_GYAFC = Credit("Rao and Tetreault 2018", "the terms on which they give it, on request")
_FORMALITY = Credit("Pavlick and Tetreault 2016; Lahiri 2015", "none is stated")
_PARADETOX = Credit("Logacheva et al. 2022", "CC0")

# Apart from the loaders, so that a corrected credit reruns no stage.
CREDITS: dict[Benchmark, Credit] = {
    "yelp": _YELP,
    "amazon": Credit("Li et al. 2018, from He and McAuley 2016", "CC BY-SA 4.0"),
    "amazon-cross": _YELP,
    "gyafc": _GYAFC,
    "gyafc-music": _GYAFC,
    "formality": _FORMALITY,
    "formality-rocs": _FORMALITY,
    "paradetox": _PARADETOX,
    "paradetox-pairs": _PARADETOX,
    "shakespeare": Credit("Xu et al. 2012; Jhamtani et al. 2017", "not known to restyle"),
    "cocoa": Credit("Nadejde et al. 2022", "CDLA-Sharing-1.0"),
    "ru-detox": Credit("Dementieva et al. 2022", "none is stated"),
    "zh-waimai": Credit("ChineseNlpCorpus", "none is stated"),
}
