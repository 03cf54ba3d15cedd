"""Turns HTML into Markdown, which keeps its headings, lists and tables."""

from memory.core.errors import InvalidInputError

_NOT_PROSE = "title, script, style, template, noscript, nav, svg, iframe, button, [hidden]"


def as_markdown(html: str, name: str) -> tuple[str, str | None]:
    """Its prose, and its title if it has one."""
    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from markdownify import MarkdownConverter

    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        strip=["a", "img", "b", "strong", "i", "em"],
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    try:
        page = BeautifulSoup(html, "html.parser")
        title = page.title.get_text() if page.title else None
        for element in page.select(_NOT_PROSE):
            element.extract()
        return converter.convert_soup(page), title
    except (RecursionError, ParserRejectedMarkup) as error:
        raise InvalidInputError(
            f"{name} is nested too deeply, or is not HTML. Save it as text or Markdown."
        ) from error
