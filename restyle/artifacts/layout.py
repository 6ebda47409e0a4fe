"""Where things are in a workspace, relative to its root. `dvc.yaml` declares the same paths."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

PARAMS = Path("params.yaml")
PIPELINE = Path("dvc.yaml")
EXAMPLES = Path("teacher-examples.csv")  # the teacher's first rewrites, as the user corrected them
ORIGINS = Path(".origins.json")  # where each link in data/raw last led
STATE = Path(".restyle")  # locks, checkpoints and logs: not tracked, and safe to delete between runs
CODE = STATE / "code"  # a link to the installed package, so that dvc.lock holds no absolute path
RAW_LINK = STATE / "raw"  # a link to data/raw, unless the files are missing: DVC fails on a broken link
ANSWERS = STATE / "teacher.sqlite"  # all that the teacher has said
RATINGS_LOCK = STATE / "ratings.lock"  # not the lock of a run: raters must not wait for training
REPORTS = Path("reports")
RELEASES = Path("releases")
RATINGS = Path("ratings")
VERDICTS = RATINGS / "verdicts.parquet"  # a stage depends on it only if it exists: see `Extras.verdicts`

DATA = Path("data")
RESOLVED = DATA / "resolved.yaml"  # every setting, and a hash of each stage's code
RAW = DATA / "raw"
RAW_STYLE = RAW / "style"  # with data.style_file, that file and its table of examples
ADDED = DATA / "external"  # the tables that `restyle evaluate` keeps
CORPUS = DATA / "corpus"
PRETRAINED = DATA / "pretrained"
NEEDS = DATA / "needs"
OFFERS = DATA / "offers"  # rewrites of training sentences, which may become pairs
JUDGES = DATA / "judges"
CHECKER = DATA / "checker"
INDEXES = DATA / "indexes"
WEIGHTS = DATA / "weights"
MODELS = DATA / "models"
OUTPUTS = DATA / "outputs"
SWEEPS = DATA / "sweeps"
SCORES = DATA / "scores"
MEASURES = DATA / "measures"
CURVES = DATA / "curves"
COSTS = DATA / "costs"

STYLES = CORPUS / "styles.parquet"
VOCABULARY = CORPUS / "vocabulary.parquet"
TRAIN = CORPUS / "train.parquet"
DEV = CORPUS / "dev.parquet"
# The judges have their own copy, since systems may learn from a part of the corpus, or from another one.
JUDGE_TRAIN = CORPUS / "judge_train.parquet"
JUDGE_DEV = CORPUS / "judge_dev.parquet"
DEV_CASES = CORPUS / "dev_cases.parquet"
TEST_CASES = CORPUS / "test_cases.parquet"
GIVEN_PAIRS = CORPUS / "pairs.parquet"
HELD_OUT = CORPUS / "held_out.parquet"
GIVEN_STYLE = CORPUS / "style.json"
SUMMARY = CORPUS / "summary.json"

MEMBERS = "members.json"  # a cascade's, in its needs and in its weights
PROMPTS = DATA / "prompts.json"
STYLE = DATA / "style.json"  # what the style file says, or null
TEACHERS_OFFERS = OFFERS / "teacher.parquet"
SYSTEMS_OFFERS = OFFERS / "systems"
PAIRS = DATA / "pairs.parquet"
CORRECTED_PAIRS = DATA / "corrections" / "pairs.parquet"  # only where there are verdicts
CORRECTED_SENTENCES = DATA / "corrections" / "sentences.parquet"  # their sides, which the gate leaves out
QUALITY_OFFSETS = DATA / "corrections" / "offsets"  # a file for each method


def real_sentences(small_start: bool) -> tuple[Path, Path]:
    """To train on and for dev, with none that a teacher wrote."""
    return (JUDGE_TRAIN, JUDGE_DEV) if small_start else (TRAIN, DEV)


# The needs that are no network. With pairs comes all that it takes to filter more.
FILES_OF_NEEDS = {
    "given": [GIVEN_PAIRS],
    "pairs": [PAIRS, CHECKER],
    "prompts": [PROMPTS, STYLE],
    "checker": [CHECKER],
}


def files_of_need(need: str) -> list[Path]:
    """What a method is given for one of its `needs`."""
    return FILES_OF_NEEDS.get(need, [PRETRAINED / f"{need}.safetensors"])
