"""The blocks that a text shows by itself, whatever its format: lists, labelled values, questions and boxes."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from askwell.documents.structure.blocks import TICKED, UNTICKED, Block
from askwell.language.text.sentences import split_sentences
from askwell.spans import Span, Spans

LONGEST_LEAD = 300
LONGEST_ANSWER = 1500
OPTION_WORDS = 6
TERM_WORDS = 5
# Each pattern opens with the line end before its line, which is far quicker to look for than `^`.
_ITEM = re.compile(
    r"\n(?P<indent>[ \t]*+)(?P<marker>[•◦▪■●○‣➢►✓❖☐☒☑]|(?:[-*+–·o]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)])(?=[ \t]))"
    r"[ \t]*+\S"
)
_LABEL = re.compile(r"\n[ \t]*+(?P<label>[^\W\d_][^\n:.?!,;\"“]{0,45}+(?:\.[^\n:.?!,;]{0,12}+)?:)(?=\s)\s{0,6}+(?=\S)")
_QUESTION = re.compile(
    r"\n[ \t]*+(?P<question>(?P<number>Q(?:uestion)? ?\d*[:.)]|\d{1,3}[.)])?[^\n?\t]{6,250}+\?)"
    r"(?P<alone>[ \t\r]*\n)?\s*+"
)
_PARAGRAPH_END = re.compile(r"\s*?\n[ \t\r]*\n|\s*\Z")
_BOX = re.compile(rf"[{TICKED}{UNTICKED}☑]|\[[ xX]\]")
_LINE = re.compile(r"[^\n\t]+")
_DEFINITION = re.compile(
    r"(?:[ \t\r]*+\n)++(?P<indent>[ \t]*+)(?P<term>[^\s:;{}=](?:[^\n\r:;{}=]{0,58}[^\s:;{}=.,?!])?)[ \t\r]*+"
    r"(?=\n(?P=indent)[ \t])(?:(?:[ \t\r]*+\n)++(?P=indent)[ \t]++\S(?:[^\n]*\S)?)++"
)
_COLON_AT_END = re.compile(r":(?=[ \t\r]*\n)")
_ANNOUNCES = re.compile(r":$|\b(?:following|follows|below|includes?|these)\b.{0,60}$|[^.?!]$", re.IGNORECASE)


def recognised(text: str, headings: Sequence[Span], marked: Sequence[Block], tables: Sequence[Span]) -> list[Block]:
    """All the blocks of a text: those that its file `marked`, and the rest."""
    lines = "\n" + text  # So a match starts where its line does in `text`.
    literal = Spans([*tables, *(block.span for block in marked if block.kind in ("code", "furniture"))])
    titles = Spans(headings)
    is_mail = any(block.kind in ("message", "quoted") for block in marked)
    questions = [] if is_mail or "?" not in text else list(_questions(text, lines, literal, titles))
    leads = Spans(block.lead for block in questions if block.lead)
    items = [block for block in marked if block.kind == "item"]
    taken = Spans([*literal, *titles, *(block.span for block in items)])
    items += [item for item in _items(text, lines) if not taken.at(item.span.start)]
    items = sorted((item for item in items if not leads.at(item.span.start)), key=lambda item: item.span)
    lists = [*_lists(text, items, literal), *_definition_lists(text, taken)]
    taken = Spans([*literal, *titles, *leads, *(block.lead for block in marked if block.kind == "pair" and block.lead)])
    pairs = _pairs(
        text, lines, taken, {block.span.start for block in lists} | {span.start for span in (*tables, *titles)}
    )
    others = (block for block in marked if block.kind != "item")
    return [*others, *items, *lists, *questions, *pairs, *_unticked(text)]


def _paragraph_end(text: str, start: int, limit: int) -> int:
    found = _PARAGRAPH_END.search(text, start, limit)
    return found.start() if found else limit


def _items(text: str, lines: str) -> Iterator[Block]:
    found = list(_ITEM.finditer(lines))
    indents: list[int] = []
    for item, following in zip(found, [*found[1:], None], strict=False):
        start, indent = item.start("marker") - 1, len(item["indent"].expandtabs(4))
        if item["marker"][0].isupper() and not (following and following["marker"][0].isupper()) and not indents:
            continue  # "A. Smith" opens no list.
        indents = [*(outer for outer in indents if outer < indent), indent]
        end = _paragraph_end(text, start, following.start() if following else len(text))
        yield Block("item", Span(start, end), level=len(indents) - 1)
        if following and text[end : following.start()].strip():
            indents = []


def _lists(text: str, items: Sequence[Block], literal: Spans) -> Iterator[Block]:
    """An item that ends in a colon leads those after it that lie deeper or are marked otherwise."""
    first = 0
    for last, item in enumerate(items):
        if last + 1 == len(items) or text[item.span.end : items[last + 1].span.start].strip():
            run, first = items[first : last + 1], last + 1
            lead = _lead_in(text, run[0].span.start, literal)
            if len(run) > 1 or (lead and text[lead.end - 1] == ":"):
                yield Block("list", Span(run[0].span.start, item.span.end), lead)
                yield from _inner_lists(text, run)


def _inner_lists(text: str, run: Sequence[Block]) -> Iterator[Block]:
    def style(item: Block) -> tuple[int, str]:
        marker = text[item.span.start : item.span.start + 3]
        return item.level, re.sub(r"\d+\W*.*", "1", re.sub(r"[^\W\d].*", "a", marker)).split(" ")[0]

    open_leads: list[tuple[Block, int]] = []
    for item, following in zip(run, [*run[1:], None], strict=True):
        while open_leads and not (following and _lies_under(style(following), style(open_leads[-1][0]))):
            lead, start = open_leads.pop()
            yield Block("list", Span(start, item.span.end), lead.span, lead.level + 1)
        is_short = item.span.end - item.span.start <= LONGEST_LEAD
        announces = following and (following.level > item.level or text[item.span.end - 1] == ":")
        if following and is_short and announces and _lies_under(style(following), style(item)):
            open_leads.append((item, following.span.start))


def _definition_lists(text: str, taken: Spans) -> Iterator[Block]:
    """With their items: after a colon, terms on lines of their own, each with its definition indented below."""
    end = 0
    for colon in _COLON_AT_END.finditer(text):
        found: list[re.Match[str]] = []
        while colon.start() >= end and (entry := _DEFINITION.match(text, (found[-1] if found else colon).end())):
            is_term = len(entry["term"].split()) <= TERM_WORDS and not _ITEM.match("\n" + entry["term"])
            if not is_term or taken.at(entry.start("term")) or (found and entry["indent"] != found[0]["indent"]):
                break
            found.append(entry)
        if len(found) > 1:
            start, end = found[0].start("term"), found[-1].end()
            yield Block("list", Span(start, end), _lead_in(text, start, taken))
            yield from (Block("item", Span(it.start("term"), it.end()), Span(*it.span("term"))) for it in found)


def _lies_under(style: tuple[int, str], lead: tuple[int, str]) -> bool:
    return style[0] > lead[0] or (style[0] == lead[0] and style[1] != lead[1])


def _lead_in(text: str, start: int, literal: Spans) -> Span | None:
    """The sentence before a list, if it announces one."""
    first = max(start - LONGEST_LEAD, 0)
    for sentence in split_sentences(text[first:start])[-1:]:
        lead = sentence.shifted(first)
        if (sentence.start or not first) and _ANNOUNCES.search(lead.of(text)) and not literal.at(lead.start):
            return lead
    return None


def _pairs(text: str, lines: str, taken: Spans, other_starts: set[int]) -> Iterator[Block]:
    found = [label for label in _LABEL.finditer(lines) if label["label"].count(" ") < 5]
    for label, following in zip(found, [*found[1:], None], strict=False):
        lead, start = Span(label.start("label") - 1, label.end("label") - 1), label.end() - 1
        limit = following.start() if following else len(text)
        if start < limit and start not in other_starts and not taken.at(lead.start):
            end = _paragraph_end(text, start, limit)
            line_end = text.find("\n", start, end)
            is_wrapped = line_end > 0 and line_end - lead.start > 60
            yield Block("pair", Span(start, end if is_wrapped or line_end < 0 else line_end), lead)


def _questions(text: str, lines: str, literal: Spans, titles: Spans) -> Iterator[Block]:
    """One question on a line of its own may be rhetorical. A heading, a numbered one and one of several are not."""
    found, position = [], 0
    while asked := _QUESTION.search(lines, position):
        position = asked.end("question")
        opens_paragraph = (
            asked["number"] or lines[max(asked.start() - 2, 0) : asked.start()].strip(" \r")[-1:] in "\n.!"
        )
        is_one_sentence = len(split_sentences(asked["question"])) <= 2 and not asked["question"][0].islower()
        if (
            (asked["alone"] or asked["number"])
            and opens_paragraph
            and is_one_sentence
            and not literal.at(asked.start())
        ):
            found.append(asked)
    for asked, following in zip(found, [*found[1:], None], strict=False):
        lead, start = Span(asked.start("question") - 1, asked.end("question") - 1), asked.end() - 1
        is_heading = titles.at(lead.start)
        limit = min(following.start() if following else len(text), titles.next_start(lead.end, len(text)))
        is_bounded = (following or is_heading) and limit - start <= LONGEST_ANSWER
        end = start + len(text[start:limit].rstrip()) if is_bounded else _paragraph_end(text, min(start, limit), limit)
        is_listed = asked["number"] and not asked["alone"] and _QUESTION.match("\n" + text[start:end])
        if start < end and not is_listed and (is_heading or len(found) > 1 or (asked["number"] or "")[:1] == "Q"):
            yield Block("question", Span(start, end), lead)


def _unticked(text: str) -> Iterator[Block]:
    """A choice that was not made. A task that is still to do, which is longer and has its line to itself, holds."""
    if not (UNTICKED in text or "[ ]" in text):
        return
    for line in _LINE.finditer(text):
        boxes = list(_BOX.finditer(text, *line.span()))
        follow_options = len(boxes) > 1 and not text[boxes[-1].end() : line.end()].strip()
        edges = [line.start(), *(box.end() if follow_options else box.start() for box in boxes), line.end()]
        options = list(pairwise(edges))
        for box, (start, end) in zip(boxes, options[:-1] if follow_options else options[1:], strict=True):
            start = max(start, *(text.rfind(mark, start, box.start()) + 1 for mark in ":?"))
            option = text[start:end]
            is_choice = len(boxes) > 1 or (len(option.split()) <= OPTION_WORDS and _is_among_choices(text, start))
            if box[0] in (UNTICKED, "[ ]") and is_choice:
                yield Block("unticked", Span(end - len(option.lstrip()), start + len(option.rstrip())))


def _is_among_choices(text: str, start: int) -> bool:
    """Whether the boxes that one is among stand under a question or a label, and not in a list of things to do."""
    above = [line for line in text[max(start - 2 * LONGEST_LEAD, 0) : start].splitlines() if line.strip(" \t-*")]
    lead = next((line for line in reversed(above) if not _BOX.search(line)), "")
    return not re.search(r"(?i)\bto.?dos?\b|\btasks?\b|\bactions?\b|checklist|\bsteps\b", lead)
