# Run it with: serbench run benchmarks.yaml
# `serbench list` shows every component and its options.
seed: 0
data: data                      # corpora are looked for in this folder, by name

conditions:                     # named chains of augmenters; `clean` is built in
  white20: [{white_noise: {snr_db: 20}}]

experiments:
  baseline:                     # every combination of these lists is run
    corpora:
      - demo                    # synthetic speech; needs no download
      - emodb: {optional: true} # runs once it is in data/emodb
    split: speaker_folds
    train: [clean]
    test: [clean, white20]
    features: [mfcc_d_a]
    classifiers: [lr, {svm: {kernel: rbf}}, majority]
