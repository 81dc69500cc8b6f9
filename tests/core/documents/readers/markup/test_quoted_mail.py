from email.message import EmailMessage

import pytest

NEW = ("message", "Corin Achebe", 0)
NADIA = ("quoted", "Nadia Brandvold", 1)
ADDRESS = "Nadia Brandvold <nadia@example.org>"
ESCAPED = "Nadia Brandvold &lt;nadia@example.org&gt;"


@pytest.fixture
def said(read):
    def said(body, subtype="plain"):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "Corin Achebe <corin@example.org>", "Re: Workshop"
        mail.set_content(body, subtype)
        document = read("a.eml", mail.as_bytes())
        blocks = [block for block in document.marked if block.kind in ("message", "quoted")]
        return [(b.kind, b.lead and b.lead.of(document.text), b.level, b.span.of(document.text)) for b in blocks]

    return said


@pytest.mark.parametrize(
    "quotation",
    [
        f"On Mon, 03 Mar 2025, {ADDRESS} wrote:\n> On 14 April.",
        "On Mon, Mar 3, 2025 at 9:00 AM Nadia Brandvold <\nnadia@example.org> wrote:\n\n> On 14 April.",
        "On 3/3/25 09:00, Nadia Brandvold wrote:\n>On 14 April.",
        f"On Mon, Mar 03, 2025 at 09:00:00AM +0100, {ADDRESS}\nwrote:\n> On 14 April.",
        f"> On 3 Mar 2025, at 09:00, {ADDRESS} wrote:\n> \n> On 14 April.",
        f"On Monday, March 3, 2025, 09:00:00 AM EST, {ADDRESS} wrote:\n\nOn 14 April.",
        f"Am 03.03.2025 um 09:00 schrieb {ADDRESS}:\n> On 14 April.",
        f"Le lun. 3 mars 2025 à 09:00, {ADDRESS} a écrit :\n> On 14 April.",
        f"{ADDRESS} writes:\n\n> On 14 April.",
        "-----Original Message-----\nFrom: Nadia Brandvold [mailto:nadia@example.org]\nSent: Monday\n\nOn 14 April.",
        f"{'_' * 32}\nFrom: Nadia Brandvold\nSent: 3 March\nTo: Corin;\n Pat\nSubject: Workshop\n\nOn 14 April.",
        f"---------- Forwarded message ---------\nFrom: {ADDRESS}\nDate: Mon\nSubject: W\nTo: Corin\n\nOn 14 April.",
        f"Begin forwarded message:\n\n> From: {ADDRESS}\n> Subject: Workshop\n> Date: 3 March\n>\n> On 14 April.",
        f"Von: {ADDRESS}\nGesendet: Montag\nAn: Corin\nBetreff: Workshop\n\nOn 14 April.",
    ],
)
def test_each_programs_way_to_quote(said, quotation):
    assert said(f"It has moved.\n\n{quotation}") == [(*NEW, "It has moved."), (*NADIA, "On 14 April.")]


@pytest.mark.parametrize(
    "quotation",
    [
        f"<div class=gmail_quote><div class=gmail_attr>On Mon, Mar 3, 2025 at 9:00 AM {ESCAPED} wrote:<br></div>"
        "<blockquote class=gmail_quote>On 14 April.</blockquote></div>",
        f"<div class=gmail_quote><div>------ Forwarded message ------<br>From: <b>{ESCAPED}</b><br>Date: Mon</div>"
        "<br><div>On 14 April.</div></div>",
        f"<blockquote type=cite>On 3 Mar 2025, at 09:00, {ESCAPED} wrote:<br><br></blockquote>"
        "<blockquote type=cite>On 14 April.</blockquote>",
        "<div>On 3/3/25 09:00, Nadia Brandvold wrote:</div><blockquote><pre>On 14 April.</pre></blockquote>",
        f"<hr><div><b>From:</b> {ESCAPED}<br><b>Sent:</b> Monday<br><b>Subject:</b> Workshop</div><p>On 14 April.",
        "<div>-------- Forwarded Message --------<table><tr><th>Subject:<td>Workshop<tr><th>Date:<td>Monday"
        f"<tr><th>From:<td>{ESCAPED}</table>On 14 April.</div>",
    ],
)
def test_each_programs_way_to_quote_in_html(said, quotation):
    assert said(f"<p>It has moved.</p>{quotation}", "html") == [(*NEW, "It has moved."), (*NADIA, "On 14 April.")]


def test_inline_replies_and_a_signature(said):
    body = (
        f"On 4 Mar 2025, {ADDRESS} wrote:\n> On 3 Mar 2025, Pat Lee wrote:\n> > Who cooks?\n> Not I.\n\nI will.\n\n"
        "> > And when?\n> At five.\n\nFine.\n-- \nCorin"
    )
    assert said(body) == [
        ("quoted", "Pat Lee", 2, "Who cooks?"),
        (*NADIA, "Not I."),
        (*NEW, "I will."),
        ("quoted", "Pat Lee", 2, "And when?"),
        (*NADIA, "At five."),
        (*NEW, "Fine.\n--\nCorin"),
    ]


def test_outlooks_chain_goes_back_a_level_at_a_time(said):
    earlier = "From: {}\nSent: Monday\nSubject: Workshop\n\n{}\n\n"
    body = "Yes.\n\n" + earlier.format(ADDRESS, "Five?") + earlier.format('"Lee, Pat" <p@example.org>', "When?\n> Soon")
    assert said(body)[1:] == [(*NADIA, "Five?"), ("quoted", "Lee, Pat", 2, "When?"), ("quoted", None, 3, "Soon")]


@pytest.mark.parametrize(
    "body", ["From: Oslo\nTo: Rome\nDate: 4 May\n\nBook it.", "On 4 May the judge wrote:\n\nPay up.", "Size\n>= 5"]
)
def test_the_senders_own_words_are_no_quotation(said, body):
    assert said(body) == [(*NEW, body)]


def test_a_table_in_a_quoted_message_is_a_table(read):
    table = "<table><tr><th>Port<th>Fee<tr><td>Oslo<td>5</table>"
    document = read("a.eml", f"Content-Type: text/html\n\n<p>See.<blockquote>{table}</blockquote>")
    assert [block.span for block in document.marked if block.kind == "quoted"] == [document.tables[0].span]


@pytest.mark.parametrize("subject", ["Tea: a plan", "RE: AW: Fwd: Tea: a plan", "[club] Re[2]: Tea: a plan (fwd)"])
def test_a_message_knows_its_thread(read, subject):
    headers = f"Subject: {subject}\nMessage-ID: <3@x>\nIn-Reply-To: <2@x>\nReferences: <1@x>\n <2@x>"
    document = read("a.eml", f"{headers}\n\nYes.")
    assert (document.fields["thread"], document.message_ids) == ("Tea: a plan", ("<3@x>", "<1@x>", "<2@x>"))
