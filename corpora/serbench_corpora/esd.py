from serbench import (
    About,
    Labels,
    NamedCorpus,
)

MEN = {4, 5, 6, 8, 10, 11, 12, 13, 14, 20}


class Esd(NamedCorpus):
    """Emotional Speech Database: ten Mandarin and ten English speakers, five emotions."""

    about = About(
        language="zh, en",
        clips=35000,
        licence="reported as academic",
        url="https://hltsingapore.github.io/ESD/",
    )
    pattern = (  # 0005/Neutral/0005_000001; one release has a folder for each set between them
        r"(?P<emotion>angry|happy|neutral|sad|surprise)/(?:(?P<set>train|evaluation|test)/)?(?P<speaker>00\d\d)_\d+"
    )

    def amended(self, labels: Labels) -> Labels:
        speaker, subset = int(labels.speaker or 0), labels.extra.get("set")
        return labels.but(
            sex="male" if speaker in MEN else "female",
            language="zh" if speaker <= 10 else "en",
            set="dev" if subset == "evaluation" else subset,
        )
