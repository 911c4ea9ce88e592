# Does a model carry over to other data? Each corpus runs if it is present, over the emotions that they all share.
data: ../data

conditions:
  white10: [{white_noise: {snr_db: 10}}]

experiments:
  matrix:  # train on each corpus, test on every other; the diagonal holds out speakers
    corpora: &corpora
      - emodb: {optional: true}
      - cremad: {optional: true}
      - ravdess: {optional: true}
      - savee: {optional: true}
      - tess: {optional: true}
    split: cross_corpus
    test: [clean, white10]
    features: [mfcc_d_a, ec2010]
    classifiers: [lr, {svm: {kernel: rbf}}]

  pooled:  # train on all the corpora but one
    corpora: *corpora
    split: leave_one_corpus_out
    features: [mfcc_d_a, ec2010]
    classifiers: [lr, {svm: {kernel: rbf}}]
