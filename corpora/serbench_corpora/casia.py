from serbench import (
    About,
    NamedCorpus,
)


class Casia(NamedCorpus):
    """The CASIA Chinese emotional corpus, in its open part: four speakers, six emotions."""

    about = About(
        language="zh",
        clips=1200,
        licence="none stated; ask its makers",
        url="https://aistudio.baidu.com/aistudio/datasetdetail/209512",
    )
    pattern = r"(?P<speaker>[^/]+)/(?P<emotion>angry|fear|happy|neutral|sad|surprise)/(?P<text>\d+)"
    utterance = "{speaker}/{emotion}/{text}"
