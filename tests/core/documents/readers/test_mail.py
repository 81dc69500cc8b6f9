from email.message import EmailMessage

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
    assert document.fields == {"from": "Office <office@example.org>", "date": "2023-07-04"}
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
