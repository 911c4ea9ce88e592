from serbench import About
from serbench_corpora.unknown_layout import HOW_TO_ARRANGE, UnknownLayout

URL = "https://catalogue.elra.info/en-us/repository/browse/ELRA-S0329/"
WORDS = {
    "anger": "enfado ira enojo enfadado",
    "disgust": "asco",
    "fear": "miedo",
    "happiness": "alegria felicidad alegre",
    "neutral": "neutro neutra",
    "sadness": "tristeza triste",
    "surprise": "sorpresa",
}


class Spanish(UnknownLayout):
    """Spanish emotional speech (ELRA-S0329, or SES), from a table or from folders named in Spanish or English."""

    about = About(
        language="es",
        licence="from ELRA, under its terms",
        url=URL,
        citation="ELRA-S0329; for SES, Montero et al., 1998",
        how_to_get=f"Obtain it from {URL}. {HOW_TO_ARRANGE}",
    )
    words = {word: emotion for emotion, spellings in WORDS.items() for word in spellings.split()}
