import gzip

import pytest
from hypothesis import given, settings, strategies as st

from askwell.documents import limits
from askwell.documents.decoding import decode, decode_declared, read_text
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
        ("Москва стоит на реке.", "cp1251"),
        ("İstanbul Türkiye'nin en büyük şehridir ve çok güzeldir.", "cp1254"),
        ("東京は日本の首都です。", "shift_jis"),
        ("name,city\nJosé,Málaga\nSøren,Århus\nFrançois,Nîmes", "cp1252"),
        ("name,price\nBob,£12\nAnn,£7\n", "cp1252"),
        ("naïve résumé", "cp1252"),
        ("Muñoz;Peña;Ibáñez", "cp1252"),
        ("Londra è una grande città del Regno Unito.", "cp1252"),
        ("Η Αθήνα είναι η πρωτεύουσα της Ελλάδας.", "cp1253"),
        ("Add ½ cup of flour and 2 m³ of water.", "cp1252"),
    ],
)
def test_each_code_page_is_read_as_itself(text, encoding):
    assert decode(text.encode(encoding)) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Who\f wrote\x17 Dune?",
        "\x1b[32mok\x1b[0m test passed\n" * 200,
        "N\bNA\bAM\bME\bE",
        "Saved by DOS.\r\n\x1a",
        "A fixed-width export's line\0\n",
        "BZh and GIF89a open binary files.",
        '<?xml version="1.0" encoding="windows-1252"?><p>Café</p>',
        "plain " * 50_000 + "\x07 ✓",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_utf8_is_read_whatever_it_holds(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [("Łódź", "cp1250", "Windows-1250"), ("“Café”", "cp1252", "ISO-8859-1"), ("Café", "utf-8", "windows-1252")],
)
def test_a_declared_encoding_counts_unless_the_text_is_utf8(text, encoding, declared):
    assert decode_declared(text.encode(encoding), declared) == text


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)),
        b"SQLite format 3\0" + bytes(99),
        "No byte order mark".encode("utf-16-le"),
        "Lech Wałęsa was president of Poland from 1990 to 1995.".encode("cp1250"),
        "Café and tea, ".encode() + "café and coffee".encode("cp1252"),
        "It’s cut off in the café".encode()[:-1],
    ],
)
def test_what_is_not_text_or_would_be_garbled_is_refused_by_name(tmp_path, content, caplog):
    path = tmp_path / "note.txt"
    path.write_bytes(content)
    with pytest.raises(AskwellError, match=r"note\.txt: it is not a text file.*save it as UTF-8"):
        read_text(path)
    assert not caplog.records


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
