import pytest

from polarqa.documents.windows import split_windows


def last_with(text, words):
    """The last sentence that holds the words, and its window."""
    found = ((sentence, window) for window in split_windows(text) for sentence in window.sentences)
    return [pair for pair in found if words in text[slice(*pair[0].span)]][-1]


@pytest.mark.parametrize(
    ("text", "words", "lead_ins"),
    [
        (
            "1. The Tenant shall not:\n\n1.1 smoke;\n\n2. The Landlord insures it.",
            "smoke",
            ["1. The Tenant shall not:"],
        ),
        ("1. The Tenant shall not:\n\n1.1 smoke;\n\n2. The Landlord insures it.", "insures", []),
        ("1. You must not:\n- smoke\n2. You may bring these.\n- pets", "pets", []),
        ("You must not:\n\n(h) smoke;\n\n(i) sublet.", "sublet", ["You must not:"]),
        ("The parties agree as follows:\n1. Rent is due.\n2. Pets are banned.", "Pets", []),
        ("You must not:\n 9. smoke;\n10. sublet.", "sublet", ["You must not:"]),
        ("You must not:\n\n● smoke.\n\n  This includes vaping.\n\n● keep pets.", "pets", ["You must not:"]),
        ("You must not:\n1. keep any of:\n   - cats\n   - dogs\n2. sing", "dogs", ["You must not:", "1. keep any of:"]),
        ("You must not:\n- smoke\n\nYou may do these.\n- sing", "sing", []),
        ("Banned:\n\n1. Pets\n2. Smoking\n3. Candles\n\nRent is due monthly.", "Candles", ["Banned:"]),
        ("Not included:\nCharger\nUSB\nCase\n\nIt weighs little.", "Case", ["Not included:"]),
        ("Plan | Refund\n--- | ---\nFree | No\nPro | Yes", "Pro", ["Plan | Refund"]),
        ("====  ======\nPlan  Refund\n====  ======\nPro   Yes\n====  ======\n\nAsk us.", "Pro", ["Plan  Refund"]),
    ],
)
def test_lead_ins(text, words, lead_ins):
    sentence, _ = last_with(text, words)
    assert ([text[start:end] for start, end in sentence.lead_ins], sentence.is_heading) == (lead_ins, False)


@pytest.mark.parametrize(
    ("text", "spelt_out"),
    [
        ("You shall not:\n(a) smoke;\n(b) sing.", "You shall not sing."),
        ("Not covered:\n- dancing\n- singing", "Not covered: singing"),
        ("You may sing.", "You may sing."),
    ],
)
def test_an_item_is_spelt_out_with_its_lead_in(text, spelt_out):
    assert last_with(text, "sing")[0].spelt_out(text) == spelt_out


@pytest.mark.parametrize(
    ("text", "title", "section"),
    [
        ("## Dogs\n\nOn a lead.\n\n## Cats\n\nHere.", "", "Cats"),
        ("# Plans\n## Free\n### Support\nNone.\n## Pro\n### Support\nHere.", "Plans", "Pro: Support"),
        ("Plans\n=====\n\nFree\n----\n\nNone.\n\nPro\n---\n\nHere.", "Plans", "Pro"),
        ("Are pets allowed?\nNo\nIs parking free?\nHere\nIs it open?\nYes", "", "Is parking free?"),
        (
            "Files\n=====\n\n.. function:: load(path)\n\n   Reads.\n\n.. function:: save(path)\n\n   Here.",
            "Files",
            "save",
        ),
        ("# Set-up\n## Windows\n```sh\n# remove it\n```\nHere.", "Set-up", "Windows"),
        ("---\ndraft: false\n---\n# Kettle\nHere.", "", "Kettle"),
        ("LEASE\n\n1. Rent\n\nIt is due.\n\n2. Use of the Flat. Here.", "LEASE", "2. Use of the Flat"),
    ],
)
def test_titles_and_sections(text, title, section):
    sentence, window = last_with(text, "Here")
    assert (window.title, sentence.section, sentence.is_heading) == (title, section, False)
