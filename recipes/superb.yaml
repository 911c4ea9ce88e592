# SUPERB's emotion task: IEMOCAP with four emotions, each of its five sessions left out in turn, scored by accuracy.
# Needs the `pretrained` extra. See docs/protocols.md.
#
# Published: 0.634 for wav2vec2-base and 0.676 for HuBERT-large, on the cards of superb/wav2vec2-base-superb-er and
# superb/hubert-large-superb-er, in rows headed "session1".
# Here the predictions of all five sessions are pooled, the head is ridge on every layer's mean, and the encoder is
# whisper-base unless you name another.
data: ../data

experiments:
  superb:
    corpora: [{iemocap: {optional: true}}]
    relabel: {excitement: happiness}
    emotions: [anger, happiness, neutral, sadness]
    split: {leave_one_out: {column: session}}
    metric: accuracy
    features: [pretrained]  # or {pretrained: {model: facebook/wav2vec2-base}}
    classifiers: [ridge]
