from serbench import (
    About,
    NamedCorpus,
)


class Subesco(NamedCorpus):
    """SUST Bangla Emotional Speech Corpus: twenty actors, seven emotions."""

    about = About(
        language="bn",
        clips=7000,
        licence="see the terms with the data",
        url="https://zenodo.org/records/4526477",
    )
    # F_10_FAHMEE_S_6_FEAR_5. Each sex has its own numbers.
    pattern = r"(?P<speaker>(?P<sex>[FM])_\d\d)_[^/]*?_S_(?P<text>\d+)_(?P<emotion>[A-Z]+)_[^/]+"
