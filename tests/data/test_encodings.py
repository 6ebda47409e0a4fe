import pytest

from restyle.errors import RestyleError
from restyle.files.reading import open_text


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None):
        (tmp_path / "a.txt").write_bytes(content)
        with open_text(tmp_path / "a.txt", encoding) as file:
            return file.read()

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Чай принесли холодным, а счёт был неверный.\n", "windows-1251"),
        ("米饭太硬了，送得也很慢。\n包装都破了。\n", "gb18030"),
        ("スープは冷たかった。\n", "cp932"),
        ("Kelner był niegrzeczny, a pierogi zupełnie wystygły. Więcej tu nie wrócę.\n", "windows-1250"),
        ("Číšník přinesl špatné jídlo a účet byl příliš vysoký.\n", "windows-1250"),
        ("Yemekler soğuk geldi, çalışanlar çok ilgisizdi ve hesap yanlıştı.\n", "windows-1254"),
        ("Padavėjas buvo nemandagus, o sriuba visiškai šalta. Daugiau čia negrįšiu.\n", "windows-1257"),
        ("อาหารเย็นชืดและพนักงานไม่สุภาพเลย\n", "cp874"),
        ("The café was bad.\nNESCAFÉ® is worse.\n", "windows-1252"),
        ("plain words\n" * 100_000 + "café\n", "windows-1252"),
        ("Ein Gruß, 你好\n", "utf-16"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_another_encoding_is_read_and_named(read, capsys, text, encoding):
    assert read(text.encode(encoding)) == text
    (note,) = capsys.readouterr().err.splitlines()
    assert f"read as {encoding}." in note
    assert "--encoding" in note


@pytest.mark.parametrize(
    "text",
    ["", "é", "😕", "не好 é ½ №", "\x1b[1mnaïve\x00", "a\x01\x02", "%PDF-1.4 é", "plain\n" * 200_000 + "é"],
    ids=lambda text: ascii(text[:12]),
)
def test_utf_8_is_never_taken_for_anything_else(read, capsys, text):
    assert read(text.encode()) == text
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("tea\ncafé\nthé\n".encode() + b"entr\xe9e\n", None, "line 2 is UTF-8, but line 4 is not"),
        (b"tea\r\ncaf\xe9\r\n", "utf-8", "line 2 is not in utf-8"),
        (b"caf\xe9\n" + "It wasn’t.\n".encode(), "windows-1252", "line 2 is UTF-8, but line 1 is not"),
        ("tea\ncafé\n".encode(), "windows-1252", "line 2 is UTF-8, not windows-1252"),
        ("好\n".encode("gbk") + "米饭太硬\n".encode(), "gbk", "line 2 is"),
        ("tea\n".encode("utf-16") + b"cold soup\n", "utf-16", "line 2 is UTF-8"),
        (b"no mark\n", "utf-16", "is not in utf-16"),
    ],
)
def test_a_line_in_another_encoding_is_named(read, capsys, content, encoding, message):
    with pytest.raises(RestyleError, match=f"{message}.*--encoding"):
        read(content, encoding)
    assert not capsys.readouterr().err


def test_bytes_that_chardet_cannot_name_ask_for_the_encoding(read):
    with pytest.raises(RestyleError, match="--encoding"):
        read(bytes(range(256)))
