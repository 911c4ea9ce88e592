# The hierarchical paper: a GMM, an SVM, and the Interpreter of Responses over the two.
# Vasuki, "Design of Hierarchical Classifier to Improve Speech Emotion Recognition", Computer Systems Science &
# Engineering 44(1), 2023. doi:10.32604/csse.2023.024441. See docs/hierarchical-paper.md.
data: ../data

experiments:
  paper:  # Tables 2 and 3: repeated 75:25 splits with every speaker in training
    corpora: &corpora
      # The paper's five, and two open corpora that it did not use. Each runs if it is present.
      - emodb: {optional: true}
      - savee: {optional: true}
      - iitkgp: {optional: true}
      - woogles: {optional: true}
      - spanish: {optional: true}
      - cremad: {optional: true}
      - ravdess: {optional: true}
    <<: &grid
      emotions: [anger, fear, happiness, neutral]
      split: {holdout: {repeats: 8}}
      features: [mfcc_d_a, ec2010]
      classifiers:
        - gmm
        - &svm {svm: {class_weight: none}}  # the paper weighs clips, not emotions
        - ir: {first: [*svm, gmm], second: {svm: {kernel: rbf, class_weight: none}}}

  paper_integrated:  # Table 4
    <<: *grid
    corpora: &union [{integrated: {name: integrated, of: *corpora}}]

  unseen:  # the same grid, on speakers whom training has not heard
    <<: *grid
    corpora: *corpora
    split: leave_one_speaker_out

  unseen_integrated:  # five folds of speakers, since there may be over a hundred
    <<: *grid
    corpora: *union
    split: speaker_folds

  ensemble:  # section 3.1 and Figures 1 to 4: do the two first-level classifiers err on different clips?
    <<: *grid
    corpora: [{emodb: {optional: true}}]
    features: [mfcc_d_a]
    classifiers: [gmm, *svm]
    keep_scores: true
