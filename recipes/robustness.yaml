# The whole robustness paper. Each stage is also a file of its own.
# Zhu-Zhou, Gil-Pita, García-Gómez and Rosa-Zurera, "Robust Multi-Scenario Speech-Based Emotion Recognition System",
# Sensors 22(6), 2343, 2022. doi:10.3390/s22062343. See docs/robustness-paper.md.
data: ../data

conditions:
  # The six test sets: white Gaussian and real-world noise, without and with reverberation.
  base40: [{white_noise: {snr_db: 40}}]
  reverb: [room]
  wgns20: [{white_noise: {snr_db: 20}}]
  rwns20: [{noise_files: {path: &noise musan, pool: paper, snr_db: 20}}]  # for other noise, change this one path
  rwgns20: [room, {white_noise: {snr_db: 20}}]
  rrwns20: [room, {noise_files: {path: *noise, pool: paper, snr_db: 20}}]
  # Each scenario enlarged with every step from 1 to 20 dB.
  wgns_train: [{white_noise: {snr_db: &steps {max: 40, step: {grid: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}}}]
  rwns_train: [{noise_files: {path: *noise, pool: paper, snr_db: *steps}}]
  rwgns_train: [room, {white_noise: {snr_db: *steps}}]
  rrwns_train: [room, {noise_files: {path: *noise, pool: paper, snr_db: *steps}}]
  # Each scenario at 0, 1, ... 40 dB.
  wgns_test: [{white_noise: {snr_db: &levels {min: 0, max: 40, step: 1}}}]
  rwns_test: [{noise_files: {path: *noise, pool: paper, snr_db: *levels}}]
  rwgns_test: [room, {white_noise: {snr_db: *levels}}]
  rrwns_test: [room, {noise_files: {path: *noise, pool: paper, snr_db: *levels}}]
  # Each scenario enlarged with a step of 3 dB: 3, 6, ... 39.
  wgns: [{white_noise: {snr_db: &ladder {max: 40, step: 3}}}]
  rwns: [{noise_files: {path: *noise, pool: paper, snr_db: *ladder}}]
  rwgns: [room, {white_noise: {snr_db: *ladder}}]
  rrwns: [room, {noise_files: {path: *noise, pool: paper, snr_db: *ladder}}]

experiments:
  stage1:  # Table 3
    corpora: [emodb, {cremad: {optional: true}}]
    split: speaker_pairs
    metric: fold_error
    train: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]

  stage2_wgns:  # a column of Tables 4 and 5, and Figure 3
    corpora: [emodb]
    split: speaker_pairs
    metric: fold_error
    train: [wgns_train]
    test: [wgns_test]
    highlight: [wgns_train(step=1), wgns_train(step=3), wgns_train(step=20)]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]

  stage2_rwns:  # a column of Tables 4 and 5, and Figure 4
    corpora: [emodb]
    split: speaker_pairs
    metric: fold_error
    train: [rwns_train]
    test: [rwns_test]
    highlight: [rwns_train(step=1), rwns_train(step=3), rwns_train(step=20)]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]

  stage2_rwgns:  # a column of Tables 4 and 5, and Figure 5
    corpora: [emodb]
    split: speaker_pairs
    metric: fold_error
    train: [rwgns_train]
    test: [rwgns_test]
    highlight: [rwgns_train(step=1), rwgns_train(step=3), rwgns_train(step=20)]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]

  stage2_rrwns:  # a column of Tables 4 and 5, and Figure 6
    corpora: [emodb]
    split: speaker_pairs
    metric: fold_error
    train: [rrwns_train]
    test: [rrwns_test]
    highlight: [rrwns_train(step=1), rrwns_train(step=3), rrwns_train(step=20)]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]

  stage3:  # Tables 6 and 7, and Figure 7
    corpora: [emodb, {cremad: {optional: true}}]
    split: speaker_pairs
    metric: fold_error
    train: [wgns, rwns, rwgns, rrwns, [wgns, rwns, rwgns, rrwns]]
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]
