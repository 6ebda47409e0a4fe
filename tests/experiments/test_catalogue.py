import math

import pytest
from pydantic import ValidationError

from restyle.corpora.benchmarks import published_files
from restyle.errors import RestyleError
from restyle.experiments.catalogue import HUMAN, Experiment, load_catalogue

CATALOGUE = load_catalogue()


@pytest.mark.parametrize("corpus", CATALOGUE.corpora)
def test_a_corpus_resolves_and_has_just_what_its_experiments_show(corpus):
    params = CATALOGUE.params_of(corpus)
    parts = [part for each in CATALOGUE.experiments.values() for part in each.parts if part.corpus == corpus]
    shown = {row.system for part in parts for row in part.rows} - {None, HUMAN}
    assert shown == {*params.systems, *params.variants, *params.external}
    assert (params.preset, params.checking.leave_alone, params.checker.vectors) == ("faithful", False, None)
    published = {name for name, entry in params.external.items() if entry.kind == "published"}
    assert published <= set(published_files(params.data.benchmark))
    assert all(part.full in (None, *(row.system for row in part.rows)) for part in parts)


def test_every_experiment_has_its_corpora():
    used = {part.corpus for experiment in CATALOGUE.experiments.values() for part in experiment.parts}
    assert used == set(CATALOGUE.corpora)


def test_the_figures_copied_from_tssts_paper_give_its_gm():
    rows = [
        experiment.reported(row)
        for name, experiment in CATALOGUE.experiments.items()
        for row in experiment.parts[0].rows
        if name.startswith("tsst") and "gm" in experiment.reported(row) and "N/A" not in row.paper
    ]
    assert len(rows) > 20
    for row in rows:
        accuracy, self_bleu, ref_bleu, perplexity, gm = map(float, row.values())
        assert (accuracy * self_bleu * ref_bleu / math.log(perplexity)) ** 0.25 == pytest.approx(gm, abs=0.03)


def test_a_row_that_lacks_a_figure_is_refused():
    values = {"title": "", "place": "", "note": "", "measures": {"accuracy": "Acc", "gm": "GM"}}
    with pytest.raises(ValidationError, match="Short needs one figure"):
        Experiment(**values, parts=[{"corpus": "", "title": "", "rows": [{"title": "Short", "paper": 1.5}]}])


def test_an_unknown_name_is_one_line_with_the_choices():
    with pytest.raises(RestyleError, match="no experiment 'table-9': choose one of tsst-table-2, "):
        CATALOGUE.named("table-9")
