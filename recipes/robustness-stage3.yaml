# Stage 3 of the robustness paper: one model for every scenario.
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
  # Each scenario enlarged with a step of 3 dB: 3, 6, ... 39.
  wgns: [{white_noise: {snr_db: &ladder {max: 40, step: 3}}}]
  rwns: [{noise_files: {path: *noise, pool: paper, snr_db: *ladder}}]
  rwgns: [room, {white_noise: {snr_db: *ladder}}]
  rrwns: [room, {noise_files: {path: *noise, pool: paper, snr_db: *ladder}}]

experiments:
  stage1:  # its diagonal is stage 3's best case
    corpora: [emodb, {cremad: {optional: true}}]
    split: speaker_pairs
    metric: fold_error
    train: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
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
