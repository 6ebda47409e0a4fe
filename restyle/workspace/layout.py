"""Where things are in a workspace, relative to its root. `dvc.yaml` declares the same paths."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

PARAMS = Path("params.yaml")
PIPELINE = Path("dvc.yaml")
ORIGINS = Path(".origins.json")  # where each link in data/raw last led
STATE = Path(".restyle")  # locks, checkpoints and logs: not tracked, and safe to delete between runs
CODE = STATE / "code"  # a link to the installed package, so that dvc.lock holds no absolute path
REPORTS = Path("reports")
RELEASES = Path("releases")

DATA = Path("data")
RAW = DATA / "raw"
ADDED = DATA / "external"  # the tables that `restyle evaluate` keeps
CORPUS = DATA / "corpus"
PRETRAINED = DATA / "pretrained"
NEEDS = DATA / "needs"
JUDGES = DATA / "judges"
CHECKER = DATA / "checker"
INDEXES = DATA / "indexes"
WEIGHTS = DATA / "weights"
MODELS = DATA / "models"
OUTPUTS = DATA / "outputs"
SWEEPS = DATA / "sweeps"
SCORES = DATA / "scores"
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
SUMMARY = CORPUS / "summary.json"
