"""Recognises text that is clearly not English, which the models would misread with confidence."""

import re

import pycld2

_SAMPLE_CHARACTERS = 200_000
_MIN_ENGLISH_PERCENT = 5
# The detector rejects control characters, and takes figures and markup for evidence.
_NOT_PROSE = re.compile(r"[^\w']+|[\d_]+")
_LATIN = re.compile("[A-Za-z]")
_OTHER_SCRIPT = re.compile("[\u00c0-\U0010ffff]")  # From "À", to take in text decoded by the wrong table.
_ENGLISH_WORDS = re.compile(r"\b(?:the|and|that|with|this|does|are|you|from|have|which|there|can|not|any)\b", re.I)


def foreign_language(text: str) -> str | None:
    """The language's name, or None where the text is English, partly English or too short to tell."""
    words = _NOT_PROSE.sub(" ", text[:_SAMPLE_CHARACTERS])
    # Names and jargon mislead the detector, but leave the small words of English in place.
    if 40 * len(_ENGLISH_WORDS.findall(words)) > words.count(" "):
        return None
    is_reliable, _, languages = pycld2.detect(words, isPlainText=True)
    english = sum(percent for _, code, percent, _ in languages if code == "en")
    name, code, _, _ = languages[0]
    if is_reliable and code != "un":
        return str(name).title() if english < _MIN_ENGLISH_PERCENT else None
    return "another script" if len(_OTHER_SCRIPT.findall(words)) > 2 * len(_LATIN.findall(words)) else None
