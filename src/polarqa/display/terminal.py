"""An answer in the terminal. Brackets and labels say everything that the colours do."""

from textwrap import indent

from rich.console import Console
from rich.text import Text

from polarqa.display.quotes import VERDICT_MEANINGS, Piece, Quote, describe, percent, printable, quotes
from polarqa.documents.document import Document
from polarqa.results import Answer

_MAX_WIDTH = 100
_VERDICT_STYLES = {"yes": "bold green", "no": "bold red", "mixed": "bold yellow", "unknown": "bold"}
_HIGHLIGHTS = {
    ("yes", "strong"): "bright_white on dark_green",
    ("yes", "weak"): "black on dark_sea_green1",
    ("no", "strong"): "bright_white on dark_red",
    ("no", "weak"): "black on misty_rose1",
    ("both", "strong"): "bright_white on orange4",
    ("both", "weak"): "black on wheat1",
}


def print_answer(console: Console, answer: Answer, documents: list[Document]) -> None:
    headline = (answer.verdict.upper(), _VERDICT_STYLES[answer.verdict])
    meaning = VERDICT_MEANINGS[answer.verdict]
    console.print(Text.assemble(headline, f" ({percent(answer.confidence)})", f"  {meaning}" if meaning else ""))
    if answer.statement:
        console.print(Text(printable(answer.statement)), width=min(console.width, _MAX_WIDTH))
    is_several = len(documents) > 1
    for said, document in zip(answer.documents, documents, strict=True):
        if said.verdict == "unknown":
            continue
        name = printable(document.name)
        if is_several:
            verdict = (said.verdict, _VERDICT_STYLES[said.verdict])
            console.print(Text.assemble("\n", (name, "bold"), ": ", verdict, f" ({percent(said.confidence)})"))
        for quote in quotes(said, document.text):
            console.print(Text(f"  {quote.place}" if is_several else f"\n{name}, {quote.place}", "dim"), soft_wrap=True)
            _print_quote(console, quote)
    silent = [printable(said.document) for said in answer.documents if said.verdict == "unknown"]
    if is_several and silent:
        console.print(Text("\nunknown in:\n" + indent("\n".join(silent), "  ")), soft_wrap=True)


def _print_quote(console: Console, quote: Quote) -> None:
    paragraph = Text(f"{quote.lead_in} ... " if quote.lead_in else "")
    for piece in quote.pieces:
        paragraph.append(_highlighted(piece))
    for line in paragraph.wrap(console, max(min(console.width, _MAX_WIDTH) - 4, 10)):
        line.rstrip()
        console.print(Text("    ") + line)
    for span in quote.evidence:
        console.print(Text(f"    - {describe(span)}", "dim"))


def _highlighted(piece: Piece) -> Text:
    if not piece.evidence:
        return Text(piece.text)
    return Text(f"[[{piece.text}]]", _HIGHLIGHTS[piece.side, piece.evidence[0].strength])
