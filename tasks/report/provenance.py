"""What produced the figures, and what a reader must know before trusting them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import yaml

from restyle.artifacts import layout
from restyle.artifacts.disk import read_json
from restyle.config.params import Params
from restyle.config.plugins import plugin_versions
from restyle.metrics import bleu, chrf, facts, joint
from restyle.text.languages import ENGLISH, described
from restyle.text.languages.named import Named
from restyle.workspace.commits import restyles_commit, workspaces_commit

Environment = dict[str, Any] | None  # None from an earlier release

_PACKAGES = ("restyle", "torch", "transformers", "sacrebleu", "kenlm", "duckdb", "pyarrow", "dvc")


class Provenance:
    def __init__(self, params: Params) -> None:
        self._params = params
        self.data = read_json(layout.SUMMARY)
        self.judge = facts.judge_facts(layout.JUDGES)
        self.language, self.keeps = facts.judged_language(layout.JUDGES), params.keeps
        self.is_english = self.language is ENGLISH
        self.extra_judges = {
            name: facts.judge_facts(layout.JUDGES / facts.EXTRA, name)
            for name in params.evaluation.extra_judges
            if (layout.JUDGES / facts.EXTRA / name / facts.FACTS).exists()
        }
        self.judges_accuracy = facts.describe_accuracy(self.judge)
        self.name = self.data["name"] or "your data"
        self.test_sentences = sum(self.data["counts"]["test_cases"].values())

    def warnings(self) -> list[str]:
        """Those that bear on every measure."""
        found = []
        if not self.is_english:
            found.append(
                "No judge here sees a fault of grammar, so every figure overstates a system that makes many, "
                "as graft does in Russian and Chinese. Your own verdicts correct Acceptable. "
                f"The language is {described(self.language.code)}, so what knows only English is off: both "
                "tests of fluency, which Usable and Joint leave out; the judges of similarity and "
                "entailment; and repairs of grammar. Meaning is by a multilingual model, which agrees "
                "little with people. A model's own quality was fitted mostly on English."
            )
        if self.data["synthetic"]:
            found.append("The data is synthetic: these figures show that the pipeline works, and no more.")
        if self.data["official_training_files"] is False:
            found.append("The training files are not the benchmark's official ones.")
        for judge in (self.judge, *self.extra_judges.values()):
            if judge["stand_in"]:
                stand_in = facts.describe_stand_in(judge)
                found.append(f"{stand_in} A style with under 100 sentences has the perplexity of all.")
            elif judge["weak"]:
                found.append(
                    f"The style judge {judge['model']} is weak: it is right on only "
                    f"{judge['dev_accuracy']:.1f}% of the dev sentences, so read its scores with care. "
                    f"{facts.advice_on_weak_judge(self._params.preset, english=self.is_english)}."
                )
        return [*found, *self._warnings_on_added_models()]

    def _warnings_on_added_models(self) -> Iterator[str]:
        for name, entry in self._params.external.items():
            if entry.seen:
                yield f"{name} has learnt from {entry.seen:,} of the test sentences, so it may score high."
            elif entry.model and entry.seen is None:
                yield f"It is not known whether {name} has learnt from the test sentences."

    def warnings_on_joint(self) -> list[str]:
        if self.data["references"] >= 2:
            return []
        lacking = "one human rewrite a sentence" if self.data["references"] else "no human rewrites"
        return [f"With {lacking}, Joint's Kept relies on the words that lean to no style."]

    def caption(self, sentences: int | None = None) -> str:
        """What must stay with a table when it is pasted elsewhere. `sentences` are those that it is of."""
        kind = "a stand-in" if self.judge["stand_in"] else "fine-tuned"
        return (
            f"Data: {self.name}, {sentences or self.test_sentences:,} test sentences; "
            f"preset {self._params.preset}. "
            f"Style judge: {self.judge['model']}, {kind}, {self.judges_accuracy}. "
            + " ".join([*self.warnings(), *self.warnings_on_joint()])
        )

    def details(self, environments: Sequence[Environment]) -> dict[str, str]:
        params, data, models = self._params, self.data, self._params.evaluation.models
        found = {"Data": f"{self.name}, hash {data['data_hash']}", "Language": described(self.language.code)}
        for name, checksum in data["files"].items():
            found[f"File {name}"] = f"SHA-256 {checksum}"
        for split, title in (("train", "Training"), ("dev", "Dev"), ("test_cases", "Test")):
            counts = data["counts"][split]
            found[f"{title} sentences"] = ", ".join(f"{style}: {n:,}" for style, n in counts.items())
        found["Settings"] = f"preset {params.preset}, seed {params.seed}, threads {params.threads}"
        found["Style judge"] = _describe_judge(self.judge)
        for name, judge in self.extra_judges.items():
            found[f"Extra judge {name}"] = _describe_judge(judge)
        if params.has_teacher:
            place = "served" if params.teacher.endpoint else "on this machine"
            found["Teacher"] = f"{params.teacher.model}, {place}"
        meaning = models.of_english_meaning(self.keeps) if self.is_english else [models.multilingual]
        fluent = f"within {joint.NATS_A_TOKEN} nats a token of the source, or {joint.NATS_IN_ALL} in all"
        kept = "half the source remains, with every word that all references keep (or that leans to no style)"
        found |= {
            "Style test": f"the judge picks the target; no clause has p(source) > {joint.CLAUSE_CERTAINTY}",
            "Meaning test": f"keeps the {self.keeps}: {', '.join(meaning)}",
            "Fluency test": models.fluency,
            "Fluent test": f"{params.evaluation.fluency_model}: {fluent}",
            "Kept test": kept,
        }
        if not self.is_english:
            found["Fluency test"] = found["Fluent test"] = "not measured"
        tokens = "the language's" if isinstance(self.language, Named) else "Treebank"
        for references in sorted({1, max(1, data["references"])}):
            found[f"BLEU-{references}ref"] = f"{bleu.signature(references)}, on {tokens} tokens"
        if data["references"]:
            found["chrF"] = f"{chrf.signature(data['references'])}, on the text as written"
        order = params.judges.ngram.order
        plugins = [name.lower() for system in params.systems for name in plugin_versions(params, system)]
        return found | {
            "Perplexity": f"KenLM, order {order}, modified Kneser-Ney, of the target style",
            "Bootstrap": f"{params.report.resamples:,} resamples of the test sentences, percentile intervals",
            **_recorded(environments, plugins),
        }

    def settings(self) -> str:
        """The resolved settings."""
        settings = self._params.model_dump(mode="json", exclude={"release"})
        for system in settings["systems"].values():
            for name in ("seeds", "test_rows"):
                if system[name] is None:
                    del system[name]
        return yaml.safe_dump(
            settings, sort_keys=False, default_flow_style=None, allow_unicode=True, width=100
        )


def _describe_judge(judge: dict[str, Any]) -> str:
    if judge["stand_in"]:
        return f"{judge['model']}: {facts.describe_accuracy(judge)}"
    return f"{judge['model']}: {judge['dev_accuracy']:.2f}% of {judge['dev_sentences']:,} dev sentences"


def stamp() -> dict[str, str]:
    """When and from which commits, by heading. It has no time of day, so a rerun gives the same page."""
    workspace, code = workspaces_commit(), restyles_commit()
    found = {"Made": datetime.now(UTC).date().isoformat(), "Commit": str(workspace or "none")}
    return found | ({"restyle's commit": str(code)} if code and code != workspace else {})


def _recorded(environments: Sequence[Environment], plugins: Sequence[str]) -> dict[str, str]:
    """What the stages ran with. Where they differ, every version is given."""
    known = [environment for environment in environments if environment]
    versions = {"Python": {environment["python"] for environment in known}}
    for name in (*_PACKAGES, *plugins):
        versions[name] = {environment["packages"].get(name, "") for environment in known}
    listed = ", ".join(
        f"{name} {' or '.join(sorted(found))}" for name, found in versions.items() if any(found)
    )
    if len(known) < len(environments) or not known:
        listed += "; not recorded for some stages" if known else "not recorded"
    models = sorted({pair for environment in known for pair in environment["pretrained"].items()}, key=str)
    return {"Versions": listed} | {f"Revision of {name}": str(revision) for name, revision in models}
