# The robustness paper's trial with a pretrained encoder, trained on one copy per scenario at a random SNR.
# Training and test draw on separate recordings of noise. Needs the `pretrained` extra.
# Its second experiment shows what such training does not carry over to. For a model to use, see best.yaml.
data: ../data

conditions:
  base40: [{white_noise: {snr_db: 40}}]
  reverb: [room]
  wgns20: [{white_noise: {snr_db: 20}}]
  rwns20: [{noise_files: {path: &noise musan, snr_db: 20}}]  # for other noise, change this path and the two below
  rwgns20: [room, {white_noise: {snr_db: 20}}]
  rrwns20: [room, {noise_files: {path: *noise, snr_db: 20}}]
  wgns: [{white_noise: {snr_db: &drawn {uniform: [0, 40]}}}]
  rwns: [{noise_files: {path: *noise, snr_db: *drawn}}]
  rwgns: [room, {white_noise: {snr_db: *drawn}}]
  rrwns: [room, {noise_files: {path: *noise, snr_db: *drawn}}]
  # For the second experiment, training hears other talkers, and never music or a telephone.
  talk: [{noise_files: {path: &talk musan/speech, snr_db: *drawn}}]
  room_talk: [room, {noise_files: {path: *talk, snr_db: *drawn}}]
  music20: [{noise_files: {path: &music musan/music, snr_db: 20}}]
  room_music20: [room, {noise_files: {path: *music, snr_db: 20}}]
  phone: [telephone]

experiments:
  robust: &system
    corpora: [emodb]
    split: speaker_pairs
    metric: fold_error
    train: [clean, [wgns, rwns, rwgns, rrwns]]
    test: [base40, wgns20, rwns20, reverb, rwgns20, rrwns20]
    features: [pretrained]
    classifiers: [{lr: {class_weight: none}}]

  unheard:
    <<: *system
    train: [clean, [wgns, talk, rwgns, room_talk]]
    test: [music20, room_music20, phone]
