# The recommended set-up, on clean speech, under noise and across corpora. Needs the `pretrained` extra.
# The encoder's options were chosen on CREMA-D and RAVDESS, without EMO-DB. See docs/reference-results.md.
data: ../data

conditions:
  # To train on: one copy for each of the robustness paper's scenarios, at a random SNR, and one through a telephone.
  wgns: [{white_noise: {snr_db: &drawn {uniform: [0, 40]}}}]
  rwns: [{noise_files: {path: &noise musan, snr_db: *drawn}}]  # for other noise, change this path
  rwgns: [room, {white_noise: {snr_db: *drawn}}]
  rrwns: [room, {noise_files: {path: *noise, snr_db: *drawn}}]
  phone: [telephone]
  # That paper's six test sets. Their recordings of noise are never heard in training.
  base40: [{white_noise: {snr_db: 40}}]
  wgns20: [{white_noise: {snr_db: 20}}]
  rwns20: [{noise_files: {path: *noise, snr_db: 20}}]
  reverb: [room]
  rwgns20: [room, {white_noise: {snr_db: 20}}]
  rrwns20: [room, {noise_files: {path: *noise, snr_db: 20}}]

experiments:
  clean: &system
    corpora: [emodb]
    split: leave_one_speaker_out
    train: [[clean, wgns, rwns, rwgns, rrwns, phone]]
    features: [{pretrained: {model: openai/whisper-small, layers: [6, 7, 8, 9, 10, 11, 12], name: whisper-small}}]
    classifiers: [ridge]

  noise: &trial
    <<: *system
    split: speaker_pairs
    metric: fold_error
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]

  telephone:
    <<: *trial
    test: [phone]

  across:
    <<: *system
    corpora: [emodb, {cremad: {optional: true}}, {ravdess: {optional: true}}]
    split: leave_one_corpus_out
    train: [clean]  # as when the settings were chosen. Noisy copies of every corpus would take six times as long
