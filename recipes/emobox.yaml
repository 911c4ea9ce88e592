# EmoBox's own folds beside speaker-independent ones. Each corpus runs if it is present; EmoBox's folds also need a clone
# of https://github.com/emo-box/EmoBox in the data folder. Needs the `pretrained` extra. See docs/protocols.md.
#
# Published UA, for whisper-large-v3's last layer under two linear layers (Ma et al., arXiv 2406.07162): IEMOCAP 73.54,
# MELD 31.54, RAVDESS 75.32, SAVEE 74.07; and with shared speakers, EMO-DB 91.26 and CREMA-D 76.75.
# Here the encoder is whisper-base, the head is ridge on every layer's mean, and predictions are pooled over folds.
data: ../data

experiments:
  published_folds:
    corpora:
      - emobox: {lists: EmoBox/data/emodb, path: emodb, name: emodb_emobox, optional: true}
      - emobox: {lists: EmoBox/data/cremad, path: cremad, name: cremad_emobox, optional: true}
      - emobox: {lists: EmoBox/data/ravdess, path: ravdess, name: ravdess_emobox, optional: true}
      - emobox: {lists: EmoBox/data/savee, path: savee, name: savee_emobox, optional: true}
      - emobox: {lists: EmoBox/data/iemocap, path: iemocap, name: iemocap_emobox, optional: true}
      - emobox: {lists: EmoBox/data/meld, path: meld, name: meld_emobox, optional: true}
    split: {fold_files: {path: EmoBox/data}}
    <<: &model
      features: [pretrained]
      classifiers: [ridge]

  unseen_speakers:
    <<: *model
    corpora:
      - emodb: {optional: true}
      - cremad: {optional: true}
      - ravdess: {optional: true}
      - savee: {optional: true}
      - meld: {optional: true}

  unseen_speakers_iemocap:  # in EmoBox's four emotions
    <<: *model
    corpora: [{iemocap: {optional: true}}]
    relabel: {excitement: happiness}
    emotions: [anger, happiness, neutral, sadness]
