from serbench import (
    About,
    NamedCorpus,
)


class Enterface(NamedCorpus):
    """eNTERFACE'05: the sound of 43 people's videos, in English, with six emotions."""

    about = About(
        language="en",
        clips=1263,
        licence="reported as for research only",
        url="http://www.enterface.net/enterface05/",
    )
    # subject 19/anger/sentence 4/s19_an_4. Only the folders can be trusted: subject 11's files are named s12.
    pattern = (
        r"subject ?(?P<speaker>\d+)/(?P<emotion>anger|disgust|fear|happiness|sadness|surprise)/"
        r"(?:sentence ?(?P<text>\d+)/)?[^/]+"
    )
    utterance = "{speaker}/{emotion}/{text}/{stem}"
