from serbench import (
    About,
    NamedCorpus,
)


class Emovo(NamedCorpus):
    """EMOVO: six Italian actors, seven emotions."""

    about = About(
        language="it",
        clips=588,
        licence="see the terms with the data",
        url="http://voice.fub.it/activities/corpora/emovo/",
    )
    pattern = r"(?P<emotion>dis|gio|neu|pau|rab|sor|tri)-(?P<speaker>(?P<sex>[fm])\d)-(?P<text>[blnd]\d)"  # gio-f2-b2
    codes = {"gio": "happiness", "pau": "fear", "rab": "anger", "sor": "surprise", "tri": "sadness"}
