"""Encoders with random weights. Import this only once the pretrained extra is known to be there."""

import torch
import transformers

SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
LARGE = {"do_stable_layer_norm": True, "feat_extract_norm": "layer"}


def saved(folder, family="Wav2Vec2", head="Model", **options):
    torch.manual_seed(0)
    config = getattr(transformers, f"{family}Config")(conv_dim=[8] * 7, **{"initializer_range": 0.2} | SIZES | options)
    model = getattr(transformers, family + head)(config).eval()
    for values in model.state_dict().values():  # which moves the norms and biases from 1 and 0
        if values.is_floating_point():
            values += 0.1 * torch.rand_like(values)
    model.save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(folder)
    return model


def saved_whisper(folder):
    torch.manual_seed(0)
    sizes = {"d_model": 256, "encoder_layers": 2, "encoder_attention_heads": 4, "encoder_ffn_dim": 256}
    encoder = transformers.models.whisper.modeling_whisper.WhisperEncoder(transformers.WhisperConfig(**sizes))
    encoder.save_pretrained(folder)
    transformers.WhisperFeatureExtractor().save_pretrained(folder)
