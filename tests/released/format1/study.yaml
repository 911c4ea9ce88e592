conditions:
  noisy: [{white_noise: {snr_db: [0, 10]}}]
experiments:
  first:
    corpora: [demo]
    relabel: {fear: anger, happiness: anger}
    split: {speaker_folds: {folds: 2}}
    test: [clean, noisy]
    features: [mfcc_d_a]
    classifiers:
      - lr
      - svm
      - gmm: {components: 2}
      - ir: {first: [svm, {gmm: {components: 2}}]}
      - majority
      - sklearn: {estimator: sklearn.naive_bayes.GaussianNB}
      - lr: {C: {tune: [0.1, 10]}}
