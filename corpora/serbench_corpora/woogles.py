from serbench import About
from serbench_corpora.unknown_layout import HOW_TO_ARRANGE, UnknownLayout


class Woogles(UnknownLayout):
    """CMU's Woogles (or Woggles): five speakers, over 1,000 utterances. Read from a table or from folders."""

    about = About(
        language="en",
        licence="not published; ask its makers",
        citation="Dellaert, Polzin and Waibel, Recognizing emotion in speech, ICSLP 1996",
        how_to_get=f"It has no public download: ask its makers at Carnegie Mellon University. {HOW_TO_ARRANGE}",
    )
    words = {"afraid": "fear", "normal": "neutral"}
