import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell.documents import limits
from askwell.documents.decoding import decode, read_text
from askwell.errors import AskwellError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["Café – €5", "°C,%\r\n1,2", "id,n\n1,£1\n2,£2", "plain", "Ärger über Öl"])
def test_the_same_characters_come_back(tmp_path, text, encoding):
    path = tmp_path / "note.txt"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Łódź jest miastem w środkowej Polsce, położonym nad rzeką.", "cp1250"),
        ("name,city\nMichał,Gdańsk\nPaweł,Wrocław", "cp1250"),
        ("Az ősz és a tűz gyönyörű.", "cp1250"),
        ("Москва стоит на реке.", "cp1251"),
        ("İstanbul Türkiye'nin en büyük şehridir ve çok güzeldir.", "cp1254"),
        ("東京は日本の首都です。", "shift_jis"),
        ("name,city\nJosé,Málaga\nSøren,Århus\nFrançois,Nîmes", "cp1252"),
        ("Add ½ cup of flour and 2 m³ of water.", "cp1252"),
    ],
)
def test_each_code_page_is_read_as_itself(text, encoding):
    assert decode(text.encode(encoding)) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["C"])))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "content",
    [
        "The word мир means peace.".encode("cp1251"),
        "Lech Wałęsa was president of Poland from 1990 to 1995.".encode("cp1250"),
        "Café and tea, ".encode() + "café and coffee".encode("cp1252"),
        bytes(range(256)),
    ],
)
def test_what_would_be_garbled_is_refused_by_name(tmp_path, content):
    path = tmp_path / "note.txt"
    path.write_bytes(content)
    with pytest.raises(AskwellError, match=r"note\.txt: .*(UTF-8|not a text file)"):
        read_text(path)


def test_gzip_is_unpacked_whole_or_not_at_all(tmp_path):
    path = tmp_path / "note.txt.gz"
    packed = gzip.compress(b"Oslo " * 1000)
    path.write_bytes(packed)
    assert read_text(path) == "Oslo " * 1000
    path.write_bytes(packed[:-9])
    with pytest.raises(AskwellError, match="not a whole gzip file"):
        read_text(path)


def test_files_past_the_limits_are_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(AskwellError, match="larger than the limit of 500 MB"):
        read_text(tmp_path / "huge.txt")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    (tmp_path / "packed.txt.gz").write_bytes(gzip.compress(b"a" * 2 * limits.MEGABYTE))
    with pytest.raises(AskwellError, match="unpacks to more than the limit of 1 MB"):
        read_text(tmp_path / "packed.txt.gz")
