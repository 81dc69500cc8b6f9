import struct

import compressed_rtf
import pytest

from tests.core.documents.readers.markup.building import spans

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def compound_file(root):
    """MS-CFB, from nested dictionaries of streams that are short enough for the mini stream."""
    entries, small, mini_chains = [], bytearray(), []

    def chain(start, length):
        return [*range(start + 1, start + length), END]

    def add(name, node):
        entries.append(entry := {"name": name, "kind": 1, "next": FREE, "child": FREE, "start": END, "size": 0})
        if isinstance(node, dict):
            holder, link = entry, "child"
            for child in node.items():
                holder[link] = len(entries)
                holder, link = add(*child), "next"
        else:
            entry |= {"kind": 2, "start": len(mini_chains), "size": len(node)}
            small.extend(node + bytes(-len(node) % 64))
            mini_chains.extend(chain(len(mini_chains), -(-len(node) // 64)))
        return entry

    def sectors(data, filler=b"\0"):
        return bytes(data) + filler * (-len(data) % 512)

    add("Root Entry", root).update(kind=5, start=1, size=len(small))
    directory = b"".join(
        struct.pack(
            "<64sHBB3I36xIQ",
            *(one["name"].encode("utf-16-le"), 2 * len(one["name"]) + 2, one["kind"], 1),
            *(FREE, one["next"], one["child"], one["start"], one["size"]),
        )
        for one in entries
    )
    parts = [sectors(small), sectors(struct.pack(f"<{len(mini_chains)}I", *mini_chains), b"\xff"), sectors(directory)]
    chains, starts = [0xFFFFFFFD], []
    for part in parts:
        starts.append(len(chains))
        chains += chain(len(chains), len(part) // 512)
    layout = (0x3E, 3, 0xFFFE, 9, 6, 0, 1, starts[2], 0, 4096, starts[1], len(parts[1]) // 512, END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10I", *layout)
    return sectors(header, b"\xff") + sectors(struct.pack(f"<{len(chains)}I", *chains), b"\xff") + b"".join(parts)


def item(header, properties, **storages):
    """A property's tag is its id and its type."""
    streams, table = {}, bytes(header)
    for tag, value in properties.items():
        if not isinstance(value, int):
            data = value.encode("utf-16-le") if isinstance(value, str) else value
            streams[f"__substg1.0_{tag:08X}"], value = data, len(data)
        table += struct.pack("<IIQ", tag, 6, value)
    return streams | {"__properties_version1.0": table} | storages


def test_a_message_with_a_file_and_a_message_attached(reading, tmp_path):
    earlier = item(24, {0x0037001F: "Menu", 0x1000001F: "Soup."})
    message = item(
        32,
        {
            0x0037001F: "RE: Café",
            0x0C1A001F: "Ann Lee",
            0x0C1F001F: "/O=BOARD/CN=ANN",
            0x5D01001F: "ann@example.org",
            0x00390040: 133_329_348_000_000_000,
            0x1035001F: "<2@x>",
            0x1042001F: "<1@x>",
            0x1000001F: "At five.\r\n\r\nFrom: Bob\r\nSent: Monday\r\nSubject: Café\r\n\r\nWhen?",
        },
        **{
            "__recip_version1.0_#00000000": item(8, {0x0C150003: 1, 0x3001001F: "Bob", 0x39FE001F: "b@example.org"}),
            "__attach_version1.0_#00000000": item(8, {0x3707001F: "map.txt", 0x37010102: b"Turn left."}),
            "__attach_version1.0_#00000001": item(8, {0x3001001F: "Menu"}, **{"__substg1.0_3701000D": earlier}),
        },
    )
    result = reading("a.msg", compound_file(message))
    mail, file, attached = result.documents
    assert (result.problem, mail.title, mail.message_ids) == ("", "RE: Café", ("<2@x>", "<1@x>"))
    people = {"from": "Ann Lee <ann@example.org>", "to": "Bob <b@example.org>"}
    assert mail.fields == people | {"date": "2023-07-04", "thread": "Café"}
    assert (spans(mail, "message"), spans(mail, "quoted")) == (["At five."], ["When?"])
    assert (file.name, file.text, attached.text) == (f"{tmp_path / 'a.msg'}:1:map.txt", "Turn left.", "Menu\n\nSoup.")


@pytest.mark.parametrize(
    "body",
    [
        {0x1000001E: "Чай <5".encode("cp1251"), 0x3FFD0003: 1251},
        {0x10130102: "<p>Чай &lt;5</p>".encode("koi8-r"), 0x3FDE0003: 20866},
        {0x10090102: compressed_rtf.compress(rb"{\rtf1\ansi\ansicpg1251 {\b \'d7\'e0\'e9} <5\par}")},
        {
            0x10090102: compressed_rtf.compress(
                rb"{\rtf1\ansi\ansicpg1251\fromhtml1 {\*\htmltag64 <p>}\htmlrtf {\b added\htmlrtf0 \'d7\'e0\'e9 "
                rb"{\*\htmltag84 &lt;}\htmlrtf <\htmlrtf0 5\htmlrtf\par}\htmlrtf0 {\*\htmltag72 </p>}}"
            )
        },
    ],
    ids=["code page", "html", "rtf", "html in rtf"],
)
def test_each_form_of_body(read, body):
    assert read("a.msg", compound_file(item(32, body))).text == "Чай <5"


def test_a_damaged_body_is_named(reading):
    result = reading("a.msg", compound_file(item(32, {0x0037001F: "Tea", 0x10090102: b"not compressed at all"})))
    assert (result.documents[0].text, result.problem.partition(":")[0]) == ("Tea", "the text")
