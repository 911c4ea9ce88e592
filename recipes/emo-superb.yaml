# EMO-SUPERB's task: the listeners' shares of votes as the target, on speaker-disjoint folds, scored by soft F1. Each
# corpus runs if it is present. Needs the `pretrained` extra. See docs/protocols.md.
#
# Published: the protocol is that of arXiv 2402.13018. We have not seen its scores, so there is no figure to match.
# Here the five folds are drawn at random, where it has fixed groups, such as CREMA-D's actors 1001 to 1018. The heads
# are linear, on the mean of every layer of whisper-base.
data: ../data

experiments:
  votes: &votes
    corpora: [{cremad: {optional: true}}, {iemocap: {optional: true}}, {mspimprov: {optional: true}}]
    target: votes
    features: [pretrained]
    classifiers: [ridge, {lr: {C: 0.01}}, majority]

  podcast:
    <<: *votes
    corpora: [{msppodcast: {optional: true}}]
    split: {official: {copies: drop}}
