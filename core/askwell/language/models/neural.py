"""The neural models: a sentence encoder, two rerankers, two readers and a judge, run by ONNX Runtime."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from askwell.language.models.downloads import loading
from askwell.language.models.model_files import PUBLISHED, TUNED
from askwell.load_once import once
from askwell.workers import cores

if TYPE_CHECKING:
    from tokenizers import Encoding

Embedding = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A text's unit vector, then the vector and the character offsets of each word piece."""

WINDOW_OVERLAP = 32

# One sequence for each core keeps the cores busier than all of them on one sequence.
_threads = once(lambda: ThreadPoolExecutor(cores(), "neural"))


class _Transformer:
    def __init__(
        self, name: str, max_tokens: int, threads: int = 1, layers: int | None = None, graph: str = PUBLISHED
    ) -> None:
        self.max_tokens = max_tokens
        with loading(name) as folder:
            self._load(folder / graph, threads, layers)

    def _load(self, path: Path, threads: int, layers: int | None) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(path.with_name("tokenizer.json")))
        self.tokenizer.no_padding()
        if isinstance(self, Reranker):
            self.tokenizer.no_truncation()
        else:
            self.tokenizer.enable_truncation(self.max_tokens)
        self.tokenizer.encode_special_tokens = True  # A user's "[SEP]" or "</s>" is only text.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # Every input has another length.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3  # It would list the weights of any layers that were cut.
        graph = _first_layers(path, layers) if layers else path
        # On a CPU the fused SkipLayerNormalization takes five times as long as the Add and norm that it replaces.
        self.session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def run(self, tokens: "Encoding") -> np.ndarray:
        inputs = {"ids": np.array([tokens.ids], np.int64), "types": np.array([tokens.type_ids], np.int64)}
        return self.session.run(None, inputs)[0][0]


def _first_layers(path: Path, layers: int) -> bytes:
    import onnx

    model, last = onnx.load(path), f"encoder.layer.{layers - 1}.output.LayerNorm"
    del model.graph.node[[node.output[0] for node in model.graph.node].index(last) + 1 :]
    model.graph.output[0].name = last
    return model.SerializeToString()


class Encoder(_Transformer):
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector for each text."""
        vectors = [vector for vector, _, _ in _threads().map(self.embed_tokens, texts)]
        return np.array(vectors, np.float32).reshape(len(texts), 384)

    def start_embedding(self, text: str) -> Future[Embedding]:
        return _threads().submit(self.embed_tokens, text)

    def embed_tokens(self, text: str) -> Embedding:
        tokens = self.tokenizer.encode(text)
        rows = self.run(tokens)
        mean = rows.mean(axis=0)
        return mean / np.linalg.norm(mean), rows[1:-1], np.array(tokens.offsets)[1:-1]


class Reranker(_Transformer):
    def scores(self, query: str, texts: Sequence[str]) -> np.ndarray:
        """How well each text answers the query, as logits. A long text scores as the best of its windows."""
        outputs = _threads().map(lambda text: max(self.run(one).item() for one in self._windows(query, text)), texts)
        return np.array(list(outputs), np.float32)

    def _windows(self, query: str, text: str) -> Iterator["Encoding"]:
        asked, words = (self.tokenizer.encode(one, add_special_tokens=False) for one in (query, text))
        asked.truncate(self.max_tokens // 2, direction="left")  # What is asked comes after the asker's situation.
        words.truncate(self.max_tokens - len(asked) - 3, stride=WINDOW_OVERLAP)
        for window in (words, *words.overflowing):
            yield self.tokenizer.post_process(asked, window)


class Judge(_Transformer):
    def judge(self, question: str, text: str) -> np.ndarray:
        """The logits that a text answers a question with no, with yes, and not at all."""
        return self.run(self.tokenizer.encode(text, question.rstrip("? ") + "?")).ravel().astype(np.float64)


@dataclass(frozen=True)
class ReaderLogits:
    """For each word piece of a text, the logits that the answer starts and ends there."""

    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    no_answer: np.ndarray
    """The same two logits for "the text holds no answer"."""


class Reader(_Transformer):
    def read(self, question: str, text: str) -> ReaderLogits:
        tokens = self.tokenizer.encode(question, text)
        logits = self.run(tokens)
        inside = np.array([sequence == 1 for sequence in tokens.sequence_ids])
        return ReaderLogits(np.array(tokens.offsets)[inside], logits[inside, 0], logits[inside, 1], logits[0])


encoder = once(lambda: Encoder("encoder", 256))
reranker = once(lambda: Reranker("reranker", 256))
passage_reranker = once(lambda: Reranker("reranker", 256, graph=TUNED))
reader = once(lambda: Reader("reader", 512, cores()))
large_reader = once(lambda: Reader("large-reader", 512, cores()))
judge = once(lambda: Judge("judge", 320, cores(), graph=TUNED))
LOADERS: dict[str, tuple[Callable[[], object], ...]] = {
    "reranker": (reranker, passage_reranker),
    "reader": (reader,),
    "large-reader": (large_reader,),
    "judge": (judge,),
}
