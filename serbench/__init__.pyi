from .api.authoring import (
    assert_contract as assert_contract,
    check_plugins as check_plugins,
    init as init,
    list_components as list_components,
    new_plugin as new_plugin,
    schema as schema,
)
from .api.data import augment as augment, extract as extract, fetch as fetch, inspect as inspect
from .api.models import load_model as load_model, predict as predict, train as train
from .api.studies import cache_usage as cache_usage, compare as compare, plan as plan, report as report, run as run
from .audio.reading import duration as duration, first_sound as first_sound, read_audio as read_audio
from .audio.samples import RATE as RATE, AudioError as AudioError, is_silent as is_silent
from .components.augmenter import Augmenter as Augmenter, Batch as Batch, Draw as Draw, Recording as Recording
from .components.base import NameOrPath as NameOrPath, OneOrMore as OneOrMore, Range as Range
from .components.classifier import Classifier as Classifier
from .components.corpus import About as About, Clip as Clip, Corpus as Corpus, Download as Download, Labels as Labels
from .components.devices import torch_device as torch_device
from .components.estimators import (
    EstimatorModel as EstimatorModel,
    fit_estimator as fit_estimator,
    tasks_of as tasks_of,
)
from .components.features import FeatureSet as FeatureSet
from .components.hooks import hookimpl as hookimpl
from .components.learning import Cost as Cost, Model as Model
from .components.scaling import Scaler as Scaler
from .components.snr import SnrDb as SnrDb
from .components.split import Fold as Fold, Split as Split
from .components.system import Imported as Imported, Pair as Pair, System as System
from .components.training import Features as Features, Training as Training
from .components.tuning import TunedModel as TunedModel
from .corpus.files import find_audio as find_audio, find_files as find_files
from .corpus.inspection import Inspection as Inspection
from .corpus.named import (
    NamedCorpus as NamedCorpus,
    by_stem as by_stem,
    labels_table as labels_table,
    stem_of as stem_of,
    with_usual_sex as with_usual_sex,
)
from .emotions import canonical_emotion as canonical_emotion, is_known_emotion as is_known_emotion
from .errors import InputError as InputError, RunError as RunError, unknown as unknown
from .models.loaded import LoadedModel as LoadedModel
from .reporting.notebook import Results as Results
from .results.boards import Board as Board
from .spelling import corpus_key as corpus_key, is_missing as is_missing, plain_spelling as plain_spelling
from .studies.workload import Workload as Workload
from .tables.people import SEXES as SEXES, age_of as age_of, sex_of as sex_of
from .tables.reading import (
    TABLE_SUFFIXES as TABLE_SUFFIXES,
    Row as Row,
    read_table as read_table,
    read_text as read_text,
)
from .tables.values import number_in as number_in, read_time as read_time, with_decimal_points as with_decimal_points
from .tasks.columns import column_texts as column_texts
from .tasks.values import Prediction as Prediction

__version__: str
