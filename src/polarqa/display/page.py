"""An answer as one self-contained web page, with no scripts."""

from html import escape
from importlib.resources import files
from string import Template

from polarqa.display.quotes import VERDICT_MEANINGS, Piece, Quote, describe, percent, printable, quotes
from polarqa.documents.document import Document
from polarqa.results import Answer, DocumentAnswer


def render_page(question: str, answer: Answer, documents: list[Document]) -> str:
    """It holds the quoted paragraphs and no other part of the documents, so it can be passed on."""
    pairs = sorted(zip(answer.documents, documents, strict=True), key=lambda pair: pair[0].verdict == "unknown")
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        question=html_text(question),
        verdict=answer.verdict,
        meaning=VERDICT_MEANINGS[answer.verdict],
        statement=f'<p class="statement">{html_text(answer.statement)}</p>' if answer.statement else "",
        probabilities=" · ".join(f"{name} {percent(share)}" for name, share in answer.probabilities.items()),
        problems="".join(f'<p class="problem">{html_text(problem)}</p>' for problem in answer.problems),
        documents="\n".join(_section(said, document) for said, document in pairs),
    )


def html_text(text: str) -> str:
    return escape(printable(text))


def _section(said: DocumentAnswer, document: Document) -> str:
    verdict = f'<span class="verdict {said.verdict}">{said.verdict} {percent(said.confidence)}</span>'
    figures = "\n".join(map(_figure, quotes(said, document.text)))
    return f"<section><h2>{html_text(document.name)} {verdict}</h2>\n{figures}</section>"


def _figure(quote: Quote) -> str:
    lead_in = f"<p>{html_text(quote.lead_in)}</p>" if quote.lead_in else ""
    paragraph = "".join(map(_marked, quote.pieces))
    caption = "<br>".join([quote.place, *map(describe, quote.evidence)])
    return f"<figure><blockquote>{lead_in}<p>{paragraph}</p></blockquote><figcaption>{caption}</figcaption></figure>"


def _marked(piece: Piece) -> str:
    if not piece.evidence:
        return html_text(piece.text)
    return f'<mark class="{piece.side} {piece.evidence[0].strength}">{html_text(piece.text)}</mark>'
