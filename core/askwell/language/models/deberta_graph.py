"""DeBERTa's changes to BERT: positions are relative, and are added to the attention (He et al. 2021)."""

from functools import cached_property

import numpy as np
from onnx import TensorProto

from askwell.language.models.bert_graph import FUSED, BertGraph


class DebertaGraph(BertGraph):
    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def pooled(self, first: str) -> str:
        return self.op("Gelu", first, domain=FUSED)

    def embeddings(self) -> str:
        return self.norm(self.words(), "embeddings.LayerNorm")

    def attention(self, name: str, queries: str, keys: str, values: str) -> str:
        heads = self.config["num_attention_heads"]
        scale = (3 * self.config["hidden_size"] / heads) ** -0.5  # Each score is the sum of three.
        buckets, low, high = self._buckets
        buckets = self.op("Slice", buckets, np.array([0]), self.op("Shape", queries, start=1, end=2), np.array([2]))

        def by_head(rows: str, order: list[int]) -> str:
            return self.op("Transpose", self.op("Reshape", rows, np.array([0, 0, heads, -1])), perm=order)

        def positions(projection: str, order: list[int]) -> str:
            weights, bias = (self.weight(f"{name}.{projection}.{part}") for part in ("weight", "bias"))
            rows = (scale * (self._distances @ weights.T + bias)).reshape(1, len(self._distances), heads, -1)
            return self.op("Slice", rows.transpose(order), low, high, np.array([order.index(1)]))

        rows, columns = [0, 2, 1, 3], [0, 2, 3, 1]
        from_words = self.op("MatMul", by_head(queries, rows), positions("key_proj", columns))
        to_words = self.op("MatMul", positions("query_proj", rows), by_head(keys, columns))
        scores = (self.op("GatherElements", one, buckets, axis=axis) for one, axis in ((from_words, 3), (to_words, 2)))
        inputs = queries, keys, values, "", "", self.op("Add", *scores)
        return self.op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=heads, scale=scale)

    def narrowed(self, wide: str, name: str) -> str:
        return self.exact_dense(wide, name)  # In int8, this one product moves a logit by as much as 1.

    @cached_property
    def _distances(self) -> np.ndarray:
        """The embedding of each bucket of distance."""
        rows = self.weight("encoder.rel_embeddings.weight")
        spreads = np.sqrt(rows.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        gain, shift = self.weight("encoder.LayerNorm.weight"), self.weight("encoder.LayerNorm.bias")
        return (rows - rows.mean(axis=1, keepdims=True)) / spreads * gain + shift

    @cached_property
    def _buckets(self) -> tuple[str, str, str]:
        """For each head and pair of tokens, their bucket among those that this length uses; and the bounds of those."""
        longest, middle = self.config["max_position_embeddings"], self.config["position_buckets"]
        distances, exact = np.subtract.outer(np.arange(longest), np.arange(longest)), middle // 2
        logs = np.log(np.maximum(abs(distances), exact) / exact) / np.log((longest - 1) / exact)
        signed = np.where(
            abs(distances) <= exact, distances, np.sign(distances) * (np.ceil(logs * (exact - 1)) + exact)
        )
        table = np.clip(signed + middle, 0, 2 * middle - 1).astype(np.int32)
        length = self.op("Shape", "ids", start=1)
        used = self.op("Slice", table, np.array([0, 0]), self.op("Concat", length, length, axis=0))
        used = self.op("Cast", used, to=TensorProto.INT64)
        low, last = (self.op("Reshape", self.op(kind, used), np.array([1])) for kind in ("ReduceMin", "ReduceMax"))
        shape = np.array([1, self.config["num_attention_heads"], 1, 1])
        return self.op("Expand", self.op("Sub", used, low), shape), low, self.op("Add", last, np.array([1]))
