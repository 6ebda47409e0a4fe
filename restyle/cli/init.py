import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from restyle.cli.options import KEEPS_HELP, Encoding, Endpoint, Keeps, Teacher, check_style_path
from restyle.errors import RestyleError

_ON_KEEPS = {
    "meaning": "A rewrite must keep all of its meaning, so evaluation.keeps is meaning. "
    "If the styles contradict each other on purpose, as sentiments do, set it to topic in params.yaml.",
    "topic": "The styles are sentiments, so evaluation.keeps is topic: a rewrite may contradict its source. "
    "If it must keep all of its meaning, set that to meaning in params.yaml.",
}


def init(
    directory: Annotated[Path, Argument(metavar="DIR", help="Where to make the workspace.")],
    # An option takes one value, so the files after the first arrive as arguments.
    more_data: Annotated[list[Path] | None, Argument(metavar="", hidden=True)] = None,
    data: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE...", help="Tables (CSV, TSV, JSON Lines, Parquet, xlsx), or a text file a style."
        ),
    ] = None,
    style: Annotated[
        Path | None, Option(metavar="FILE", help="A style file, into whose style --data is to be rewritten.")
    ] = None,
    pairs: Annotated[
        list[Path] | None,
        Option(metavar="FILE...", help="Tables of pairs, with a column for each style, headed by its name."),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(
            metavar="COL", help="A column of --pairs to read. Give it for each side, if there are others."
        ),
    ] = None,
    text: Annotated[str | None, Option(metavar="COL", help="The column of texts.")] = None,
    label: Annotated[str | None, Option(metavar="COL", help="The column of styles.")] = None,
    reference: Annotated[str | None, Option(metavar="COL", help="A column of human rewrites.")] = None,
    label_as: Annotated[
        list[str] | None,
        Option(
            metavar="OLD=NEW", help="Rename or merge a label; an empty NEW drops its rows. May be repeated."
        ),
    ] = None,
    encoding: Encoding = None,
    language: Annotated[
        str | None,
        Option(metavar="CODE", help="The texts' language, such as de or Thai. By default it is detected."),
    ] = None,
    benchmark: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="sample, yelp, amazon, amazon-cross, gyafc, gyafc-music, formality, formality-rocs, "
            "paradetox, paradetox-pairs, shakespeare, cocoa, ru-detox or zh-waimai.",
        ),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="P",
            help="quick, standard, faithful or paper. By default standard, but quick for the sample.",
        ),
    ] = None,
    to: Annotated[
        list[str] | None,
        Option(metavar="STYLE", help="A style to rewrite into. May be repeated; the default is all."),
    ] = None,
    keeps: Annotated[Keeps | None, Option(case_sensitive=False, help=KEEPS_HELP)] = None,
    describe: Annotated[
        list[str] | None,
        Option(metavar="STYLE=TEXT", help="What a style is, in words, for the teacher. May be repeated."),
    ] = None,
    teacher: Teacher = None,
    endpoint: Endpoint = None,
) -> None:
    """Make a workspace for your own data or for a benchmark."""
    if style:
        _check_style(style, benchmark=benchmark, describe=describe, to=to, language=language)
    if bool(data or pairs or style) == bool(benchmark) or (more_data and not (data or pairs)):
        raise RestyleError(
            "give either --data FILE... or --benchmark NAME; --pairs FILE... may join or replace --data, "
            "and so may --style FILE"
        )
    if not data and (text or label or reference):
        raise RestyleError("--text, --label and --reference go with --data, not with --benchmark or --pairs")
    if column and (not pairs or len(column) < 2):
        raise RestyleError("--column goes with --pairs, once for each side: --column blunt --column polite")
    if label_as and not data:
        raise RestyleError("--label-as goes with --data; the styles of --pairs are named by its header")
    if (encoding or language) and benchmark:
        option = "--encoding" if encoding else "--language"
        raise RestyleError(f"{option} goes with --data or --pairs, not with --benchmark")
    if data and pairs and more_data:
        raise RestyleError(f"is {more_data[0]} for --data or --pairs? With both, put one before each file")
    if endpoint and not teacher:
        raise RestyleError("--endpoint needs --teacher, the name by which that server knows its model")
    descriptions = dict(map(_description, describe or ()))

    from restyle.artifacts import layout
    from restyle.config.params import load_params
    from restyle.corpora import preparing
    from restyle.workspace.creating import create_workspace

    files, paired = ([*given, *(more_data or [])] if given else [] for given in (data, pairs))
    summary, choice = create_workspace(
        directory,
        benchmark=benchmark,
        files=files,
        text=text,
        label=label,
        reference=reference,
        preset=preset,
        to=to or (),
        keeps=keeps and keeps.value,
        pairs=paired,
        pair_columns=column or (),
        describe=descriptions,
        teacher=teacher,
        endpoint=endpoint,
        label_as=_new_labels(label_as or []),
        encoding=encoding,
        language=language,
        style=style,
    )
    print(preparing.describe(summary))
    if len(summary["styles"]) > 2 and all(name[0].isdigit() for name in summary["styles"]):
        print("Each rating is a style of its own. To merge ratings, give --label-as or set data.label_as.")
    if summary["language"] != "en":
        print(
            "The word vectors and judges are multilingual. The judges of fluency and the repairs of grammar "
            "know only English, and are off."
            + " If the language is wrong, give --language."
            * (not (language or benchmark or style))
        )
    print(f"{choice} `restyle run {choice.system}` leaves out the other systems.")
    if not benchmark and not keeps:
        print(_ON_KEEPS[load_params(directory / layout.PARAMS).keeps])
    print(f"\nNext: cd {shlex.quote(str(directory))} && restyle run")


def _check_style(style: Path, **options: object) -> None:
    reasons = {
        "benchmark": "a benchmark has styles of its own",
        "describe": "the file has the description",
        "to": "the file's style is the only target",
        "language": "put `language: CODE` in the file",
    }
    if name := next((name for name, value in options.items() if value), None):
        raise RestyleError(f"--{name} does not go with --style: {reasons[name]}")
    check_style_path(style)


def _description(given: str) -> tuple[str, str]:
    style, _, text = (part.strip() for part in given.partition("="))
    if not style or not text:
        raise RestyleError(f'--describe takes STYLE=TEXT, such as polite="Warm and brief", not {given!r}')
    return style, text


def _new_labels(given: list[str]) -> dict[str, str]:
    from restyle.corpora.splitting import label_key

    labels: dict[str, tuple[str, str]] = {}
    for option in given:
        old, _, new = (part.strip() for part in option.rpartition("="))  # a label may be `<=2`
        if not old:
            raise RestyleError(
                f"--label-as takes OLD=NEW, such as 5=positive, or 3= to drop rows, not {option!r}"
            )
        if "=" in old and "," in old:
            raise RestyleError(f"--label-as takes one OLD=NEW, not {option!r}: repeat it for each label")
        if labels.setdefault(label_key(old), (old, new))[1] != new:
            raise RestyleError(f"--label-as gives the label {old!r} two new names")
    return dict(labels.values())
