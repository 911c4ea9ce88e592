# Stage 2 of the robustness paper: how many noisy copies are enough?
# Zhu-Zhou, Gil-Pita, García-Gómez and Rosa-Zurera, "Robust Multi-Scenario Speech-Based Emotion Recognition System",
# Sensors 22(6), 2343, 2022. doi:10.3390/s22062343. See docs/robustness-paper.md.
data: ../data

conditions:
  # Each scenario enlarged with every step from 1 to 20 dB.
  wgns_train: [{white_noise: {snr_db: &steps {max: 40, step: {grid: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}}}]
  rwns_train: [{noise_files: {path: &noise musan, pool: paper, snr_db: *steps}}]  # for other noise, change this one path
  rwgns_train: [room, {white_noise: {snr_db: *steps}}]
  rrwns_train: [room, {noise_files: {path: *noise, pool: paper, snr_db: *steps}}]
  # Each scenario at 0, 1, ... 40 dB.
  wgns_test: [{white_noise: {snr_db: &levels {min: 0, max: 40, step: 1}}}]
  rwns_test: [{noise_files: {path: *noise, pool: paper, snr_db: *levels}}]
  rwgns_test: [room, {white_noise: {snr_db: *levels}}]
  rrwns_test: [room, {noise_files: {path: *noise, pool: paper, snr_db: *levels}}]

experiments:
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
