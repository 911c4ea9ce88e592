from serbench import (
    About,
    Labels,
    NamedCorpus,
)


class Mesd(NamedCorpus):
    """Mexican Emotional Speech Database: single words by women, men and children, with no speaker ids."""

    about = About(
        language="es",
        clips=862,
        licence="reported as CC BY 4.0",
        url="https://data.mendeley.com/datasets/cy34mh68j9/5",
    )
    pattern = r"(?P<emotion>anger|disgust|fear|happiness|neutral|sadness)_(?P<voice>[FMC])_[AB]_(?P<text>[^/]+)"

    def amended(self, labels: Labels) -> Labels:
        sex = {"F": "female", "M": "male"}.get(labels.extra["voice"].upper())
        return labels.but(sex=sex, voice=sex or "child")
