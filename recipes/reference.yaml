# Reference results on unseen speakers and unseen corpora. Needs the `pretrained` extra. See docs/reference-results.md.
data: ../data

experiments:
  within:
    corpora: &corpora [{emodb: {optional: true}}, {cremad: {optional: true}}, {ravdess: {optional: true}}]
    split: leave_one_speaker_out
    features: [mfcc_d_a, mfcc_pitch, ec2010, pretrained]
    classifiers: [lr, svm, gmm, ir]

  across: &across
    corpora: *corpora
    split: leave_one_corpus_out
    features: [ec2010, pretrained]
    classifiers: [lr]

  # These two use the test side's unlabelled audio, so they are marked and ranked apart.
  across_by_corpus: {<<: *across, normalize: corpus}
  across_by_speaker: {<<: *across, normalize: speaker}
