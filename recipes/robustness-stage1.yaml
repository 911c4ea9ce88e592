# Stage 1 of the robustness paper: every training condition against every test condition.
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

experiments:
  stage1:  # Table 3
    corpora: [emodb, {cremad: {optional: true}}]
    split: speaker_pairs
    metric: fold_error
    train: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    features: [mfcc_pitch]
    classifiers: [{lr: {class_weight: none}}]
