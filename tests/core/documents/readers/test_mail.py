from email.message import EmailMessage

import pytest

from askwell.documents import limits


def message(subject="Tea at the café", body="Come at five.\n\nBring cake."):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = subject, "Office <office@example.org>", "Tue, 4 Jul 2023 09:00 +0200"
    mail.set_content(body, charset="iso-8859-1")
    return mail


def test_a_message_gives_its_headers_and_one_form_of_its_body(read, texts):
    mail = message()
    mail.add_alternative("<p>Come at <b>five</b>.<p>Bring cake.", subtype="html")
    document = read("a.eml", mail.as_bytes())
    assert document.title == "Tea at the café"
    assert document.fields == {"from": "Office <office@example.org>", "date": "2023-07-04", "thread": document.title}
    assert texts(document)[3:] == ["Come at five.", "Bring cake."]


def test_attachments_are_documents_or_are_listed(reading, tmp_path):
    mail = message()
    mail.add_attachment("The menu is short.", filename="menu.txt")
    mail.add_attachment(b"broken", "application", "pdf", filename="map.pdf")
    mail.add_attachment(b"PK", "application", "zip", filename="more.zip")
    result = reading("a.eml", mail.as_bytes())
    menu = result.documents[1]
    assert (menu.name, menu.path) == (f"{tmp_path / 'a.eml'}:1:menu.txt", str(tmp_path / "a.eml"))
    assert menu.text.strip() == "The menu is short."
    assert "map.pdf: it is damaged" in result.problem and "more.zip is not a kind" in result.problem


def test_a_mailbox_is_a_document_for_each_message(reading):
    mails = [message("One", "Hello.\n>From here on.\nFrom now on too."), message("Two")]
    first, second = reading("box.mbox", b"".join(b"From - Tue\n" + m.as_bytes() + b"\n" for m in mails)).documents
    assert (first.title, second.title) == ("One", "Two")
    assert first.text.endswith("Hello.\nFrom here on.\nFrom now on too.")


def test_forwarded_messages_are_read_down_to_the_limit(reading):
    mail = message()
    for _ in range(limits.ATTACHMENT_NESTING + 1):
        outer = message()
        outer.add_attachment(mail)
        mail = outer
    result = reading("a.eml", mail.as_bytes())
    assert len(result.documents) == limits.ATTACHMENT_NESTING + 1
    assert "nest deeper than the limit" in result.problem


def mailbox(middle, line_end=b"\n"):
    mails = [b"Subject: One\n\nFirst.", middle, b"Subject: Three\n\nThird."]
    return b"".join(b"From - Tue\n" + mail + b"\n\n" for mail in mails).replace(b"\n", line_end)


@pytest.mark.parametrize(
    "header",
    [
        "To: bob@",
        "To: undisclosed-recipients:; ",
        "From: .NET Team <a@example.org>",
        'Cc: "Lee, Ann <ann@example.org>, <>',
        "From: José <j@example.org>",
        "Date: Tue, 4 Jul 99999999999999999999 09:00 +0200",
        "Date: last week",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_odd_header_is_kept_as_written(reading, read, texts, header, encoding):
    mail = f"{header}\n\nSecond.".encode(encoding)
    result = reading("box.mbox", mailbox(mail))
    assert (result.problem, len(result.documents)) == ("", 3)
    assert texts(result.documents[1]) == [header.strip(), "Second."]
    forwarded = reading("a.eml", b"Content-Type: message/rfc822\n\n" + mail)
    assert texts(forwarded.documents[-1]) == [header.strip(), "Second."]


@pytest.mark.parametrize(
    ("mail", "text"),
    [
        (b"Subject: Two\n\nCaf\xc3\xa9 at five?\n> The caf\xe9 is shut.", "Café at five?\n\nThe café is shut."),
        (b"Content-Type: text/plain; charset=iso-8859-1\n\nCaf\xc3\xa9", "Café"),
        (b"Content-Type: text/plain; charset=gb2312\n\n" + "朱镕基".encode("gbk"), "朱镕基"),
        (b"Content-Type: text/plain; charset=ks_c_5601-1987\n\n" + "똠방각하".encode("cp949"), "똠방각하"),
        (b"Content-Type: text/plain; charset=shift_jis\n\n" + "①会議".encode("cp932"), "①会議"),
        (b"Content-Type: text/plain; charset=iso-2022-jp\n\n" + "会議".encode("iso-2022-jp"), "会議"),
        (b"Subject: =?gb2312?B?1uzpRrv5?= =?iso-8859-1?Q?=93a=94?=\n\n", "朱镕基“a”"),
        (b"Content-Type: multipart/mixed\n\n--x\nContent-Transfer-Encoding: base64\n\nQXQgZml2ZQ==\n--x--", "At five"),
        (b"Content-Type: multipart/mixed; boundary=y\n\n--x\nContent-Type: text/html\n\n<b>At</b> five", "At five"),
        (b"Content-Type: multipart/mixed; boundary=x\n\nAt five\n--x\nContent-Type: image/png\n\n\n--x--", "At five"),
        (b"Content-Type: multipart/mixed; boundary=x\n\nAt five\n--x--", "At five"),
        (b"Content-Type: text/plain; format=flowed; delsp=yes\n\nAt fi \nve", "At five"),
        (b"Content-Type: text/plain; charset=iso-8859-1\n\n\x93Caf\xe9\x94", "“Café”"),
        (b"Content-Type: text/plain; charset=unknown-8bit\n\nCaf\xe9 at five", "Café at five"),
        (b"Content-Type: text/plain; charset=base64\n\nAt five", "At five"),
        (b"Content-Type: text/plain; name*\n\nAt five", "At five"),
        (b"Content-Type: multipart/mixed; boundary=lost\n\nAt five", "At five"),
        (b"From: =?utf-8?q?Jos=C3=A9?= <j@>\n\nAt five", "From: José <j@>\n\nAt five"),
    ],
)
def test_a_message_with_odd_encodings_is_read(reading, mail, text):
    result = reading("box.mbox", mailbox(mail))
    assert (result.problem, result.documents[1].text.removeprefix("Two\n\n")) == ("", text)


@pytest.mark.parametrize(
    ("mail", "text"),
    [
        (b"Subject: Two\n\n" + bytes(99), "Two"),
        (b"Content-Type: text/plain; charset=utf-8\n\nCaf\xc3\xa9, caf\xe9.", "Café, caf\ufffd."),
    ],
)
def test_a_body_that_cannot_be_read_whole_is_named(reading, mail, text):
    result = reading("box.mbox", mailbox(mail))
    assert (result.documents[1].text, result.problem.startswith("the text of message 2")) == (text, True)


def test_a_lost_message_is_named_and_the_others_keep_their_numbers(reading):
    result = reading("box.mbox", mailbox(b"Content-Type: message/rfc822\n\n" * 2000))
    assert [(one.name[-2:], one.title) for one in result.documents] == [(":1", "One"), (":3", "Three")]
    assert [(loss.cause[:10], loss.may_hide_records) for loss in result.losses] == [("message 2:", True)]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_mailbox_is_split_whatever_its_line_ends(reading, line_end):
    result = reading("box.mbox", b"\xef\xbb\xbf" + mailbox(b"Subject: Two\n\n>From me.", line_end))
    assert [one.text for one in result.documents] == ["One\n\nFirst.", "Two\n\nFrom me.", "Three\n\nThird."]


def test_an_attachment_is_read_in_the_encoding_that_the_message_declares(reading):
    mail = message()
    mail.add_attachment("Łódź", filename="town.txt", charset="windows-1250")
    assert reading("a.eml", mail.as_bytes()).documents[1].text.strip() == "Łódź"
