import pytest
import torch
from torch import tensor

from restyle.artifacts.tensors import read_tensors
from restyle.config.presets import resolve
from restyle.errors import RestyleError
from restyle.models.tsst import train as training
from restyle.models.tsst.config import Config, LossWeights
from restyle.models.tsst.discriminator import Discriminator
from restyle.models.tsst.initialisation import new_generator
from restyle.models.tsst.losses import discriminator_losses, generator_losses
from restyle.models.tsst.model import EXTRA_WORDS, Generator
from restyle.models.tsst.noise import Noise
from restyle.models.tsst.padding import unpad
from restyle.models.tsst.retrieval.dense import DenseRetriever
from restyle.models.tsst.retrieval.samples import Samples
from restyle.models.tsst.selection import overlap
from restyle.nn.config import PretrainConfig
from restyle.nn.loop import Run
from restyle.nn.muon import orthogonal
from restyle.nn.pretraining import Pretrained
from restyle.nn.vocabulary import PAD, UNK


class Killed(Exception):
    pass


class Interrupted(Run):
    """Checkpoints at every step, and dies once, after the given one."""

    def __init__(self, phase, step):
        super().__init__()
        self.saved, self.fatal = {}, (phase, step)

    def checkpoint_due(self):
        return self.fatal is not None

    def restore(self, phase):
        return self.saved.get(phase)

    def save(self, phase, state):
        self.saved[phase] = {name: value.clone() for name, value in state.items()}
        if (phase, int(state["step"])) == self.fatal:
            self.fatal = None
            raise Killed


@pytest.fixture
def batch(corpus, pretrained, pool, encode):
    """`batch(config)`: the networks, one batch's seven losses, and what the discriminator was shown."""

    def batch(config):
        generator = new_generator(config, corpus, pretrained.forward_lm, Run())
        table = generator.encoder.embedding.weight
        discriminator = Discriminator(config.discriminator, table.shape[1], len(corpus.styles))
        samples = Samples(pool, DenseRetriever(pool, generator.encoder), config.k)
        x = tensor([encode("the soup was cold ."), encode("the staff was civil .")])
        losses, seen = generator_losses(
            config,
            generator,
            discriminator,
            samples,
            x,
            x,
            tensor([0, 2]),
            tensor([1, 0]),
            teacher_forcing=bool(config.teacher_forcing),
        )
        return generator, discriminator, losses | discriminator_losses(discriminator, table, seen), seen

    return batch


@pytest.mark.parametrize("preset", ["standard", "faithful", "paper"])
def test_each_gradient_reaches_what_the_paper_says(config, batch, preset):
    generator, discriminator, losses, _ = batch(config(preset, network={"encoder": 8, "attention": 8}))
    parts = {
        "embedding": generator.encoder.embedding.weight,
        "encoder": generator.encoder.leftward.weight_ih_l0,
        "alpha": generator.encoder.word_weights,
        "input attention": generator.input_attention.energy.weight,
        "sample attention": generator.sample_query.weight,
        "decoder": generator.decoder.weight_hh,
        "discriminator": discriminator.output.bias,
    }

    def reached(name):
        found = torch.autograd.grad(losses[name], [*parts.values()], retain_graph=True, allow_unused=True)
        return {
            part
            for part, gradient in zip(parts, found, strict=True)
            if gradient is not None and gradient.any()
        }

    writer = set(parts) - {"alpha", "discriminator"}  # top-K is not differentiated
    assert reached("rec") == reached("cyc") == reached("bow") == writer
    assert reached("adv") == writer | {"discriminator"}  # which only its own optimiser moves
    assert reached("ret") == {"embedding", "encoder", "alpha"}
    assert reached("c1") == reached("c2") == {"discriminator"}


@pytest.mark.parametrize("through_samples", [True, False])
def test_the_encoder_learns_through_the_samples_if_asked(config, corpus, pretrained, through_samples):
    generator = new_generator(config(sample_gradient=through_samples), corpus, pretrained.forward_lm, Run())
    generator.read(tensor([[4]]), tensor([[[5, 6]]]), tensor([0])).samples.sum().backward()
    assert (generator.encoder.rightward.weight_ih_l0.grad is not None) == through_samples


def test_samples_have_the_style_that_they_are_labelled_with_and_are_never_the_input(config, batch, pool):
    *_, seen = batch(config())
    for samples, styles in ((seen.samples_there, seen.j), (seen.samples_back, seen.i)):
        for found, style, x in zip(samples, styles.tolist(), seen.x.tolist(), strict=True):
            assert all(ids != x and ids in pool.sentences(pool.rows(style)) for ids in unpad(found))


@pytest.mark.parametrize("temperature", [0.0, 0.7])
def test_the_discriminator_learns_from_the_form_of_words_that_it_is_shown(config, batch, temperature):
    generator, _, _, seen = batch(config("faithful", temperature=temperature))
    hard = generator.encoder.embedding(seen.y)
    assert torch.allclose(seen.shown, hard, atol=1e-5) == bool(temperature)


@pytest.mark.parametrize("preset", ["standard", "faithful"])
def test_the_papers_decoder_starts_from_the_encoder(config, corpus, pretrained, preset):
    generator = new_generator(config(preset), corpus, pretrained.forward_lm, Run())
    first = generator.read(tensor([[4], [5]]), tensor([[[6]], [[6]]]), tensor([0, 0])).first
    assert torch.equal(*first) == (preset == "standard")


def test_muons_step_keeps_the_directions_and_evens_their_sizes():
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(9, 3), full_matrices=False)
    sizes = left.T @ orthogonal(left @ torch.diag(tensor([10.0, 1.0, 0.1])) @ right) @ right.T
    torch.testing.assert_close(sizes, torch.eye(3), atol=0.35, rtol=0)


def test_a_generated_sentence_has_words_then_only_padding(config, batch):
    *_, seen = batch(config(network={"copy_gate": False}, temperature=5.0))
    for row, words in zip(seen.y.tolist(), unpad(seen.y), strict=True):
        assert 1 <= len(words) <= seen.x.shape[1] + EXTRA_WORDS
        assert row == words + [PAD] * (len(row) - len(words))


def test_noise_turns_the_styled_words_and_leaves_facts(corpus, rewriter, encode):
    torch.manual_seed(0)
    noise = Noise(corpus, rewriter.style_weights, seed=0)
    x = tensor([encode("the soup was cold for _num_ ."), encode("the soup was cold at zog .")] * 10)
    noisy = unpad(noise(x, tensor([0] * 20), tensor([1] * 20))[0])
    assert all(set(ids) & set(encode("hot friendly fresh")) and encode("cold")[0] not in ids for ids in noisy)
    assert all(encode("_num_")[0] in ids for ids in noisy[::2]) and all(UNK in ids for ids in noisy[1::2])


def test_overlap():
    assert overlap([4, 5, 6], [4, 7, 6]) == 0.5
    assert overlap([4], [4]) == 1


@pytest.mark.parametrize("phase", ["warm start", "transfer"])
def test_a_resumed_run_writes_the_same_bytes(brief, train, phase):
    steps = {"steps": 4, "batch": 4}
    config, run = brief(warm_start=steps, budget=steps, refresh=2, checks=2, muon=1.0), Interrupted(phase, 3)
    with pytest.raises(Killed):
        train(config, run)
    resumed, unbroken = ({p.name: p.read_bytes() for p in train(config, r).iterdir()} for r in (run, Run()))
    assert resumed == unbroken


def test_the_checkpoint_that_does_best_on_dev_is_saved_with_a_fresh_index(brief, train, load, monkeypatch):
    scores, tried = iter([0.2, 0.7, 0.4]), []

    def dev_scores(generator, *_):
        tried.append(generator.decoder.weight_hh.detach().clone())
        return {"dev score": next(scores)}

    monkeypatch.setattr(training, "dev_scores", dev_scores)
    saved = load(train(brief(budget={"steps": 3, "batch": 4}, checks=3)))
    assert [torch.equal(saved.generator.decoder.weight_hh, weights) for weights in tried] == [
        False,
        True,
        False,
    ]
    fresh = DenseRetriever(saved.samples.pool, saved.generator.encoder)
    assert torch.equal(saved.samples.retriever.vectors, fresh.vectors.half().float())


def test_the_index_is_refreshed_at_its_interval(brief, train, monkeypatch):
    refreshes = []
    monkeypatch.setattr(DenseRetriever, "refresh", lambda _: refreshes.append(1))
    train(brief(warm_start={"steps": 0}, budget={"steps": 5, "batch": 4}, refresh=2))
    assert len(refreshes) == 3  # before steps 2 and 4, and at the end


def test_each_loss_can_be_removed_and_each_removal_matters(brief, train):
    def trained(**losses):
        folder = train(brief(warm_start={"steps": 0}, noise=0, losses=losses, k=2))
        return (folder / "tsst.safetensors").read_bytes()

    results = {trained(), *(trained(**{name: 0}) for name in LossWeights.model_fields)}
    assert len(results) == 8


def test_a_loss_that_is_not_a_number_stops_training(brief, train, monkeypatch):
    monkeypatch.setattr(training, "reconstruction_loss", lambda p, *_: p.sum() * torch.nan)
    with pytest.raises(RestyleError, match="rec is nan"):
        train(brief())


def test_the_paper_preset_trains_at_the_papers_sizes(config, corpus, train):
    sizes = PretrainConfig(**resolve({"preset": "paper"})["presets"]["paper"]["pretrain"])
    shared = Pretrained(sizes, len(corpus.vocabulary), 3, Config.needs)
    paper, run = config("paper", budget={"steps": 2, "batch": 2}, checks=1), Run()
    assert set(paper.losses.model_dump().values()) == {1} and (paper.k, paper.refresh) == (5, 200)
    weights = read_tensors(train(paper, run, shared.eval()) / "tsst.safetensors")
    shapes = {name.removeprefix("networks.generator."): tuple(value.shape) for name, value in weights.items()}
    assert shapes["encoder.rightward.weight_ih_l0"] == (4 * 512, 256)
    assert (shapes["sample_query.weight"], shapes["sample_value.weight"]) == ((512, 512), (1024, 1024))
    assert not any(name.startswith(("style.", "copy.")) for name in shapes)
    assert {point["metric"] for point in run.curves} >= {*LossWeights.model_fields, "dev score"}
    assert "warm start" not in {point["phase"] for point in run.curves}


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_it_trains_on_a_gpu(brief, train, corpus, pretrained, load):
    shared = Pretrained(pretrained.config, len(corpus.vocabulary), 3, Config.needs).cuda().eval()
    assert load(train(brief(), Run(device="cuda"), shared)).style_logits([("soup",)]).isfinite().all()


@pytest.mark.parametrize(("share", "forced"), [(0, 0), (0.5, 2), (True, 4)])
def test_teacher_forcing_holds_for_its_share_of_the_steps(brief, train, monkeypatch, share, forced):
    follow, asked = Generator.follow, []

    def spy(*arguments, teacher_forcing):
        asked.append(teacher_forcing)
        return follow(*arguments, teacher_forcing=teacher_forcing)

    monkeypatch.setattr(Generator, "follow", spy)
    budget = {"steps": 4, "batch": 4}
    train(brief(warm_start={"steps": 0}, budget=budget, teacher_forcing=share, mixed_precision=True))
    assert asked == [True] * forced + [False] * (4 - forced)


def test_the_word_weights_of_a_query_learn_at_their_share_of_the_rate(brief, train, load):
    def weights(steps, share):
        config = brief(warm_start={"steps": 0}, budget={"steps": steps, "batch": 4}, query_rate=share)
        return load(train(config)).generator.encoder.word_weights

    first, full, tenth = weights(0, 1), weights(1, 1), weights(1, 0.1)
    assert not torch.equal(full, first)
    torch.testing.assert_close(tenth - first, (full - first) / 10, atol=1e-6, rtol=0)
