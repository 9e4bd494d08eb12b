from vocabulary.wordnet import prompts

# In WordNet's format, with made-up entries.
DATA = """  1 A licence starts with spaces.
00000001 06 n 02 axe 0 ax 0 001 ~ 00000002 n 0000 | a tool (of steel) for felling; "swing an axe"
00000002 06 n 02 hatchet 0 red_hatchet 0 001 @ 00000001 n 0000 | a small axe
00000003 04 n 01 chop 0 000 | the act of cutting
00000004 05 n 02 newt 0 Triturus 0 000 | a small amphibian
"""
INDEX = "axe n 1 0 1 0 00000001\nhatchet n 1 0 1 0 00000002\nred_hatchet n 1 0 1 0 00000002\n"
INDEX += "chop n 1 0 1 0 00000003\nnewt n 2 0 2 0 00000003 00000004\n"


def test_things_become_prompts_and_kinds_of_known_things_say_so(tmp_path):
    (tmp_path / "data.noun").write_text(DATA)
    (tmp_path / "index.noun").write_text(INDEX)
    assert dict(prompts(tmp_path, {"axe"}, lambda word: 1)) == {
        "an axe": "",
        "a tool for felling": "an axe",
        "a hatchet": "an axe",
        "a small axe": "a hatchet",
        "a newt": "",
    }
