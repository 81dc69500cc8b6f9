from .models.downloads import (
    MODELS as MODELS,
    fetch_all as fetch_all,
    is_fetched as is_fetched,
    models_folder as models_folder,
)
from .text.words import STOPWORDS as STOPWORDS
from .wordnet import describe_sense as describe_sense
