"""A `prompted` model folder with a served teacher, around the stored graft's checker."""

import shutil
import tempfile
from pathlib import Path

from chat_server import said

from restyle.artifacts.disk import write_json
from restyle.distillation.settings import Requests
from restyle.quality.settings import Checking
from restyle.rewriting.folder import read_lexicon, read_manifest, write_folder
from restyle.rewriting.sentences.masking import Masker
from restyle.text.languages import ENGLISH

GRAFT = Path(__file__).parent / "compatibility/format-2/releases/0001"
STYLES = ["negative", "positive"]


def cleaner(sentence):
    return said(sentence.replace("dirty", "clean"))


def write_prompted(folder, *, in_cascade=False, guide=None, **requests):
    prompts = [
        {"direction": names, "description": names[1], "names": names, "examples": [], "samples": []}
        for names in (STYLES, STYLES[::-1])
    ]
    spec = {"model": "mock", "requests": Requests(**requests).model_dump(), "prompts": prompts}
    with tempfile.TemporaryDirectory() as name:
        weights = Path(name, "prompted") if in_cascade else Path(name)
        shutil.copytree(GRAFT / "checker", weights / "checker")
        write_json(weights / "prompts.json", spec)
        write_json(weights / "styles.json", STYLES)
        write_json(weights / "script.json", Masker.of(["The room was clean."], ENGLISH).to_dict())
        if guide:
            write_json(weights / "style.json", guide.model_dump(mode="json"))
        if in_cascade:
            shutil.copytree(GRAFT / "weights", Path(name, "graft"))
            decodings = {"graft": read_manifest(GRAFT).decoding, "prompted": {}}
            members = {method: {"method": method, "decoding": decodings[method]} for method in decodings}
            write_json(Path(name, "members.json"), members)
        write_folder(
            folder,
            Path(name),
            method="cascade" if in_cascade else "prompted",
            styles=STYLES,
            decoding={"pass_below": 1.0} if in_cascade else {},
            temperature=1.0,
            lexicon=read_lexicon(GRAFT),
            checker=(GRAFT / "checker", Checking() if guide else Checking(min_quality=0, leave_alone=False)),
            guide=guide,
        )
    return folder
