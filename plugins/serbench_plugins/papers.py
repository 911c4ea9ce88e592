"""The two papers that several components come from."""

ROBUSTNESS = (
    "Zhu-Zhou, Gil-Pita, García-Gómez and Rosa-Zurera, Robust Multi-Scenario Speech-Based Emotion Recognition System,"
    " Sensors 22(6), 2343, 2022, doi:10.3390/s22062343"
)
HIERARCHICAL = (
    "Vasuki, Design of Hierarchical Classifier to Improve Speech Emotion Recognition, Computer Systems Science &"
    " Engineering 44(1), 2023, doi:10.32604/csse.2023.024441"
)
