"""The standard names of the columns, in their standard order."""

FUNCTIONALS = (
    "maxPos", "minPos", "amean", "linregc1", "linregc2", "linregerrA", "linregerrQ", "stddev", "skewness", "kurtosis",
    "quartile1", "quartile2", "quartile3", "iqr1-2", "iqr2-3", "iqr1-3", "percentile1.0", "percentile99.0",
    "pctlrange0-1", "upleveltime75", "upleveltime90",
)  # fmt: skip
VOICED_FUNCTIONALS = tuple(name for name in FUNCTIONALS if name not in ("percentile1.0", "pctlrange0-1"))
CONTOURS = (
    "pcm_loudness{}",
    *(
        f"{name}{{}}[{index}]"
        for name, size in (("mfcc", 15), ("logMelFreqBand", 8), ("lspFreq", 8))
        for index in range(size)
    ),
    "F0finEnv{}",
    "voicingFinalUnclipped{}",
)
VOICED_CONTOURS = ("F0final{}", "jitterLocal{}", "jitterDDP{}", "shimmerLocal{}")


def column_names() -> list[str]:
    names = [
        f"{contour.format(suffix)}_{functional}"
        for contours, functionals in ((CONTOURS, FUNCTIONALS), (VOICED_CONTOURS, VOICED_FUNCTIONALS))
        for suffix in ("_sma", "_sma_de")
        for contour in contours
        for functional in functionals
    ]
    return [*names, "F0final__Turn_numOnsets", "F0final__Turn_duration"]
