"""A sentence encoder on ONNX Runtime: texts that mean alike get vectors that point alike."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ifsm.base.arrays import Floats, unit_vectors
from ifsm.base.errors import DataError
from ifsm.neural.hub import Published, fetched

KEY = "encoder.model"
GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
# The pieces before this are single characters, and the words just after it all count as common.
FIRST_WORD, COMMON_WORDS = 2_000, 500
WIDTH = 384
MOST_PIECES = 126
# It was trained on no longer texts than this.
LONGEST_READ = 254
TEXTS_REMEMBERED = 1 << 16
MINILM = Published(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (GRAPHS[0], TOKENIZER),
    megabytes=24,
)


def locate(model: str) -> Path:
    """The folder of the encoder that a config names."""
    folder = Path(model).expanduser()
    if not folder.is_dir() and model in (MINILM.name, MINILM.repository):
        return fetched(MINILM, KEY)
    if not ((folder / TOKENIZER).is_file() and any((folder / own).is_file() for own in GRAPHS)):
        raise DataError(
            f"There is no encoder {model!r}. Set {KEY} to {MINILM.name}, to a folder with its "
            f'{TOKENIZER} and {GRAPHS[0]}, or to "" for none.'
        )
    return folder.resolve()


def files_in(folder: Path) -> tuple[Path, Path]:
    return next(folder / own for own in GRAPHS if (folder / own).is_file()), folder / TOKENIZER


class Encoder:
    """It runs one text at a time.

    In 8 bits, activations are scaled for each batch, so a vector would depend on the texts beside
    it. One text in 8 bits is still quicker than a batch in floats.
    """

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        graph, vocabulary = files_in(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The workers share out the cores.
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # Both libraries raise plain exceptions.
            raise DataError(
                f"The encoder in {folder} cannot be loaded. Copy its files again, or set {KEY} to "
                f"{MINILM.name}."
            ) from error
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self.pieces = lru_cache(TEXTS_REMEMBERED)(self._pieces)
        self._inputs = [own.name for own in self._session.get_inputs()]
        if self._states(self.pieces("")).shape[1] != WIDTH:
            raise DataError(f"{folder} holds another encoder. The weights are for {MINILM.name}.")

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def rarity(self, word: str) -> float:
        """The log of its rank in English. The tokeniser lists whole words by their frequency."""
        pieces = self.pieces(word)[1:-1]
        rank = pieces[0] - FIRST_WORD if len(pieces) == 1 else self._tokenizer.get_vocab_size()
        return float(np.log(max(rank, 0) + COMMON_WORDS))

    def vectors(self, texts: Sequence[str], reach: int = MOST_PIECES) -> Floats:
        """A row of length 1 for each text, of which it reads `reach` pieces."""
        cut = ([own[0], *own[1:-1][:reach], own[-1]] for own in map(self._pieces, texts))
        rows = [_direction(self._states(pieces)) for pieces in cut]
        return np.array(rows, np.float32).reshape(len(texts), WIDTH)

    def read(self, parts: Sequence[str]) -> tuple[Floats, Floats]:
        """The vector of a text that comes in parts, such as tokens, and that of each part in it.

        A part beyond the encoder's reach gets zeros.
        """
        first, last = self.pieces("")
        inner = [self.pieces(part)[1:-1] for part in parts]
        states = self._states([first, *islice(chain.from_iterable(inner), MOST_PIECES), last])
        ends = np.cumsum([0, *map(len, inner)]).clip(max=len(states) - 2)
        return _direction(states), unit_vectors(np.diff(states[:-1].cumsum(axis=0)[ends], axis=0))

    def _states(self, pieces: list[int]) -> Floats:
        ids = np.array([pieces])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        states: Floats = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        return states


def _direction(states: Floats) -> Floats:
    total: Floats = states.sum(axis=0)
    return total / np.linalg.norm(total)


load_encoder = lru_cache(maxsize=1)(Encoder)
