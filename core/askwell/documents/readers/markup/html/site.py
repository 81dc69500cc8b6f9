"""The parts of a page that belong to its site, and not to what it says."""

import re

from askwell.documents.readers.office.packages import Element

LONGEST_BANNER = 3000
_MENU_ROLES = frozenset({"navigation", "menu", "menubar", "search"})
_MENU_NAME = re.compile(r"(?:^|\s)(?:nav(?:bar|igation|header|footer)|breadcrumbs?)(?:\s|$)")
_MARGIN_NAME = re.compile(r"(?<![a-z])(?:header|masthead|footer|nav\w*|menu)(?![a-z])|sidebar")
_FOOTER_NAME = re.compile(r"(?:^|\s)(?:(?:site|page|global|main)[-_]?)?footer(?:\s|$)")
_BANNER_NAME = re.compile(r"cookie|consent|gdpr|onetrust")
_CONSENT = re.compile(r"\W*(?:i )?(?:accept|agree|allow|got it|ok|okay|reject|decline|dismiss|understand)\b", re.I)
_SITE_LINK = re.compile(r"\W*(?:home(?: ?page)?|(?:about|contact)(?: us)?|site ?map)\W*", re.IGNORECASE)
_SKIP = re.compile(r"\s*(?:skip|jump) (?:to|nav|over)", re.IGNORECASE)


def is_menu(element: Element) -> bool:
    """A menu, a cookie banner or a skip link."""
    if element.tag == "a":
        return element.get("href", "").startswith("#") and bool(_SKIP.match(_words(element)))
    names = _names(element)
    if element.tag == "nav" or element.get("role") in _MENU_ROLES or (names and _MENU_NAME.search(names)):
        return not _holds_content(element)
    if names and _BANNER_NAME.search(names) and _asks_consent(element):
        return not _holds_content(element)
    if element.tag in ("td", "div", "p", "center") and len(links := element.findall("a")) > 2:  # As old pages do it.
        return any(_SITE_LINK.fullmatch(_words(link)) for link in links) and _has_only_links(element)
    return element.tag in ("ul", "ol", "menu") and _is_in_margin(element) and _has_only_links(element)


def is_footer(element: Element) -> bool:
    """The page's own. An article's or a quotation's footer is part of it."""
    is_named = element.tag == "div" and _FOOTER_NAME.search(_names(element))
    if not (element.tag == "footer" or element.get("role") == "contentinfo" or is_named):
        return False
    return not _lies_in(element, "article", "blockquote", "figure", "section", "li") and not _holds_content(element)


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".lower().strip()


def _words(element: Element) -> str:
    return "".join(element.itertext())


def _lies_in(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _holds_content(element: Element) -> bool:
    """As one does whose end tag is missing."""
    return bool(element.xpath("boolean(self::body | .//main | .//article | .//*[@role = 'main'] | .//h1[../p])"))


def _asks_consent(element: Element) -> bool:
    """A chapter on cookies has such a name too, but nothing to press."""
    buttons = (one.get("value") or _words(one) for one in element.iter("button", "a", "input"))
    is_asking = any(map(_CONSENT.match, buttons)) or re.search(r"banner|popup|bar\b", _names(element))
    return bool(is_asking) and "cookie" in (words := _words(element).lower()) and len(words) <= LONGEST_BANNER


def _is_in_margin(element: Element) -> bool:
    for outer in (element, *element.iterancestors()):
        if outer.tag in ("article", "main", "body") or outer.get("role") == "main":
            return False
        is_margin = outer.tag in ("header", "aside", "footer") or _MARGIN_NAME.search(_names(outer))
        if is_margin or outer.get("role") in ("banner", "complementary", "contentinfo"):
            # A wrapper may be named for the sidebar that it has, as `with-sidebar` is.
            return not (_lies_in(outer, "article") or _holds_content(outer))
    return False


def _has_only_links(element: Element) -> bool:
    unlinked = "".join(element.xpath(".//text()[not(ancestor::a[@href])]"))
    return not any(map(str.isalnum, unlinked))
