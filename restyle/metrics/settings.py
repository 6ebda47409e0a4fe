"""Settings of the judges, the scores and the report. Imports no torch."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, StringConstraints, model_validator

from restyle.settings import Budget, Settings

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
Keeps = Literal["meaning", "topic"]


class StyleJudgeConfig(Settings):
    model: str
    budget: Budget
    layers: PositiveInt | None = None  # keeps only the first so many, and leaves its embeddings as they are


class NgramConfig(Settings):
    order: Annotated[int, Field(ge=2, le=6)]  # pip's KenLM is compiled for these
    sentences: PositiveInt


class JudgesConfig(Settings):
    style: StyleJudgeConfig
    ngram: NgramConfig


class ExtraJudge(Settings):
    """A second opinion on style: a TextCNN trained here, or a ready-made classifier."""

    textcnn: Budget | None = None
    model: str | None = None
    labels: dict[str, str] = Field(default_factory=dict)  # `model`'s names for styles, where they differ

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.textcnn is None) == (self.model is None):
            raise ValueError("give either textcnn or model")
        return self


class JudgeModels(Settings):
    """The judges of meaning and fluency. No system may start from one of these, or learn from it."""

    fluency: str = "openai-community/gpt2"
    words: str = "sentence-transformers/all-mpnet-base-v2"
    similarity: str = "cross-encoder/stsb-distilroberta-base"
    entailment: str = "cross-encoder/nli-deberta-v3-small"
    multilingual: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    def of_english_meaning(self, keeps: Keeps) -> list[str]:
        return [self.words, self.similarity, self.entailment] if keeps == "meaning" else [self.words]


class EvaluationConfig(Settings):
    keeps: Keeps | None = None
    models: JudgeModels = JudgeModels()
    fluency_model: str = "distilbert/distilgpt2"  # for the joint score
    extra_judges: dict[Name, ExtraJudge] = Field(default={})
    measure: bool = False  # adds the stages `measure`, which give the papers' measures by the quick judges


class ReportConfig(Settings):
    title: str = "Style transfer comparison"
    resamples: Annotated[int, Field(ge=100, le=100_000)] = 1000  # for intervals and paired tests
    explorer_sentences: PositiveInt = 1000
