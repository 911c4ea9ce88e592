# A tour of serbench. Run it with: serbench run benchmarks.yaml
# `demo` is synthetic speech that needs no download, so its scores say nothing about real speech.
# The optional corpora run as soon as they are in the data folder.
seed: 0
data: data

conditions:                         # named chains of augmenters; `clean` is built in
  white10: [{white_noise: {snr_db: 10}}]
  hall10: [room, {white_noise: {snr_db: 10}}]               # a simulated room, then noise
  # street: [{noise_files: {path: musan/noise, snr_db: 10}}]  # real noise from any folder
  ladder: [{white_noise: {snr_db: {max: 30, step: 10}}}]    # 10, 20 and 30 dB

experiments:
  # Which classifier is best on speakers that it has never heard?
  baseline:
    corpora: [demo, {emodb: {optional: true}}, {cremad: {optional: true}}]
    split: leave_one_speaker_out
    features: [mfcc_d_a]            # with the `pretrained` extra, add pretrained: it is by far the best
    classifiers:
      - lr
      - svm: {kernel: rbf, C: {grid: [1, 10]}}    # a grid reports each value
      - svm: {C: {tune: [0.01, 1]}}               # tuning picks one inside each training fold
      - majority

  # Does training on noisy copies help in noise? An inner list is stacked into one training set.
  noise:
    corpora: [demo, {emodb: {optional: true}}]
    split: speaker_pairs            # one woman and one man held out
    train: [clean, white10, hall10, [clean, ladder, hall10]]
    test: [clean, white10, hall10]
    features: [mfcc_pitch]
    classifiers: [lr]

  # A ladder is stacked in training, and scored level by level in a test. The report has the curves.
  snr:
    corpora: [demo]
    train: [clean, ladder]
    test: [ladder]
    features: [mfcc_d_a]
    classifiers: [lr]

  # Several corpora as one, with a score for each member. Your own recordings need no code, only a table or folders:
  #   {table: {path: calls.csv, name: calls}}   or   {folders: {path: calls, pattern: "{speaker}/{emotion}/*"}}
  merged:
    corpora: [{integrated: {name: studios, of: [demo, {demo: {studio: b}}]}}, {ravdess: {optional: true}}]
    normalize: speaker              # uses unlabelled test audio, so it is marked and ranked apart
    features: [[mfcc_d_a, ec2010]]  # an inner list is concatenated
    classifiers: [lr]

  # Does a model carry over to another corpus? Here the corpora are three synthetic studios.
  transfer:
    corpora: [demo, {demo: {studio: b}}, {demo: {studio: c}}]
    split: cross_corpus
    features: [mfcc_d_a, ec2010]
    classifiers: [lr]

  # A random 75:25 split tests on speakers from training. Such scores are marked and ranked apart.
  known_speakers:
    corpora: [{demo: {studio: b}}]
    emotions: [anger, fear, happiness, neutral]
    split: holdout
    keep_scores: true               # the report then shows whether two classifiers err on the same clips
    features: [mfcc_d_a, ec2010]
    classifiers: [gmm, svm, ir]     # ir is a second SVM that reads the other two's responses

  # Ratings in place of emotions, ranked by their mean CCC. The ratings and votes of `demo` are synthetic too.
  ratings:
    corpora: [demo]
    target: {ratings: [arousal, valence]}
    features: [ec2010]
    classifiers: [ridge, majority]  # ridge tunes itself inside each training fold

  # Learn from the share of listeners who chose each emotion. A target may also be any column, such as sex.
  votes:
    corpora: [demo]
    target: votes
    features: [ec2010]
    classifiers: [ridge, {lr: {C: 0.01}}, majority]
