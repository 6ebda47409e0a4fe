import pytest
from huggingface_hub import constants
from small_judges import BERT
from transformers import AutoModel, AutoTokenizer

from restyle.runtime.hub import from_pretrained, is_cached


@pytest.mark.parametrize(
    ("kind", "name"), [(AutoModel, BERT), (AutoTokenizer, BERT), (AutoTokenizer, "google/flan-t5-small")]
)
def test_what_is_saved_is_the_same_from_a_cold_cache_and_a_warm_one(kind, name, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    assert not is_cached(name)
    saved = []
    for folder in (tmp_path / "cold", tmp_path / "warm"):
        from_pretrained(kind, name).save_pretrained(folder)
        saved.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert any((tmp_path / "cache").rglob("*.json"))
    assert [file for file in saved[0] | saved[1] if saved[0].get(file) != saved[1].get(file)] == []
