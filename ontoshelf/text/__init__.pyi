from . import markup as markup
from .caches import text_cache as text_cache, trim_caches as trim_caches
from .decoding import (
    codec_named as codec_named,
    decode as decode,
    decode_lines as decode_lines,
    detect_encoding as detect_encoding,
    read_text as read_text,
)
from .display import Display as Display
from .encoder.encoder import SHORT_TEXT as SHORT_TEXT, Encoder as Encoder, unit as unit
from .encoder.models import Encoders as Encoders
from .encoder.settings import EncoderSettings as EncoderSettings
from .folding import (
    FIRST_HAN as FIRST_HAN,
    HAN as HAN,
    fold as fold,
    half_width as half_width,
    has_han as has_han,
    language as language,
    simplify as simplify,
    spellings as spellings,
    without_accents as without_accents,
)
from .grammar import (
    WordRoles as WordRoles,
    is_field as is_field,
    is_generic as is_generic,
    is_vague as is_vague,
    word_role as word_role,
)
from .lexicon import (
    chinese_tag as chinese_tag,
    english_tags as english_tags,
    english_words as english_words,
    in_dictionary as in_dictionary,
    is_chinese_word as is_chinese_word,
    is_proper_name as is_proper_name,
    per_million as per_million,
)
from .phrases import (
    dictionary_words as dictionary_words,
    join_words as join_words,
    phrase_key as phrase_key,
    phrase_parts as phrase_parts,
    phrase_tokens as phrase_tokens,
)
from .segment import (
    sentences as sentences,
    short_words as short_words,
    stems as stems,
    tagged as tagged,
    tokens as tokens,
    word_ends as word_ends,
    words as words,
)
from .table import Sheet as Sheet, sheets as sheets
from .vectors import cosine as cosine, row_norms as row_norms, unit_rows as unit_rows
from .wordlists import (
    CHINESE as CHINESE,
    ENGLISH as ENGLISH,
    SEARCH_STOPWORDS as SEARCH_STOPWORDS,
    STOPWORDS as STOPWORDS,
)
