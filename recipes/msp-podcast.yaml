# The two tasks of the MSP-Podcast challenge (Odyssey 2024): eight emotions by macro F1, and three ratings by CCC.
# Needs the `pretrained` extra. See docs/protocols.md.
#
# Published, for a fine-tuned WavLM-large on the development set: macro F1 0.307; CCC 0.652 for arousal, 0.688 for
# valence and 0.579 for dominance (Baseline_Model.pdf in https://github.com/msplabresearch/MSP-Podcast_Challenge).
# Here the scores are on Test1 and Test2 of the release that you have, since the challenge's Test3 has no labels, and the
# encoder is a frozen whisper-base.
data: ../data

experiments:
  categories:
    <<: &task
      corpora: [{msppodcast: {optional: true}}]
      split: {official: {copies: drop}}
      features: [pretrained]
      classifiers: [ridge, majority]
      # systems: [{finetune: {model: microsoft/wavlm-large, layers: 4}}]  # nearer its baseline; use a GPU
    emotions: [anger, contempt, disgust, fear, happiness, neutral, sadness, surprise]
    metric: f1

  ratings:
    <<: *task
    target: {ratings: [arousal, valence, dominance]}
