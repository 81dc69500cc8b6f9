"""Fine-tunes the passage reranker or the yes-or-no judge, as low-rank changes (LoRA) to its published checkpoint.

It needs `torch` and `transformers`, and nothing of Askwell. `neural_examples.py` writes the examples. Each model takes
15 to 30 minutes on a CPU.
"""

import argparse
import gzip
import json
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
LABELS = {"no": "contradiction", "yes": "entailment", "unstated": "neutral"}
"""The judge's classes in its order, each with the class of the checkpoint that it starts from."""
TOKENS, RANK = 256, 16
SETTINGS = {"judge": (1, 5e-4, 16, 3), "reranker": (1, 6e-4, 12, 2)}
"""Epochs, the learning rate, questions in a batch, and frozen layers."""
REPEATS = {"judge": {"syllabi": 2}, "reranker": {"syllabi": 2}}
"""The small sets that are most like people's own documents count twice."""
MOST = {"judge": {}, "reranker": {"wiki": 700, "curious": 450, "yes-no": 250}}
"""The reranker is good at encyclopedias already, and gets only enough of them not to forget."""
REPORTED = 120
WITHOUT_ANSWER = 0.15
"""This share of questions is shown none of their right chunks, so that a score means the same in any company."""


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen, self.weight = frozen.bfloat16(), frozen.weight
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.frozen(rows) + rows @ self.down.T @ self.up.T


class Tuned(nn.Module):
    def __init__(self, checkpoint: Path, rank: int, frozen: int) -> None:
        """The first `frozen` layers are left as they are."""
        super().__init__()
        self.tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
        self.tokenizer.enable_truncation(TOKENS)
        self.base = AutoModelForSequenceClassification.from_pretrained(checkpoint, dtype=torch.float32)
        if self.base.config.num_labels == len(LABELS):
            order = [self.base.config.label2id[label] for label in LABELS.values()]
            for parameter in self.base.classifier.parameters():
                parameter.data = parameter.data[order]
        self.tokenizer.enable_padding(pad_id=self.base.config.pad_token_id, pad_to_multiple_of=16)
        for name, parameter in self.base.named_parameters():
            parameter.requires_grad = "classifier" in name
        for name, module in list(self.base.named_modules()):
            if isinstance(module, nn.Linear) and "encoder." in name and int(name.split(".")[3]) >= frozen:
                self.base.set_submodule(name, LowRank(module, rank))

    def forward(self, pairs: list[tuple[str, str]]) -> torch.Tensor:
        """In groups of about one length, since padding costs as much as words do."""
        order = np.argsort([len(first) + len(second) for first, second in pairs])
        groups = np.array_split(order, 1 if DEVICE == "cuda" else math.ceil(len(pairs) / 4))
        return torch.cat([self._scores([pairs[place] for place in group]) for group in groups])[np.argsort(order)]

    def _scores(self, pairs: list[tuple[str, str]]) -> torch.Tensor:
        encoded = self.tokenizer.encode_batch(pairs)
        ids, mask, types = (
            torch.tensor([getattr(one, part) for one in encoded], device=DEVICE)
            for part in ("ids", "attention_mask", "type_ids")
        )
        with torch.autocast(DEVICE, torch.bfloat16):
            return self.base(ids, attention_mask=mask, token_type_ids=types).logits.float()

    def changes(self) -> dict[str, np.ndarray]:
        learned = ((name, one) for name, one in self.named_parameters() if one.requires_grad)
        return {name.removeprefix("base."): one.detach().cpu().numpy().astype(np.float16) for name, one in learned}


def reranker_loss(model: Tuned, batch: list[dict], rng: random.Random) -> torch.Tensor:
    """A softmax over a question's chunks and "none of them", which scores zero."""
    groups = []
    for example in batch:
        right = [text for text, is_right in zip(example["texts"], example["right"], strict=True) if is_right]
        wrong = [text for text in example["texts"] if text not in right]
        right = [] if wrong and rng.random() < WITHOUT_ANSWER else right[:2]
        groups.append((right, wrong[:1] + rng.sample(wrong[1:8], min(3, len(wrong[1:8])))))
    pairs = [
        (example["question"], text)
        for example, group in zip(batch, groups, strict=True)
        for part in group
        for text in part
    ]
    losses = []
    for (right, _), scores in zip(groups, model(pairs)[:, 0].split([len(a) + len(b) for a, b in groups]), strict=True):
        logs = torch.cat([scores, scores.new_zeros(1)]).log_softmax(0)
        losses.append(-(logs[: len(right)].logsumexp(0) if right else logs[-1]))
    return torch.stack(losses).mean()


def judged(model: Tuned, batch: list[dict]) -> torch.Tensor:
    return model([(example["text"], example["question"].rstrip("? ") + "?") for example in batch])


def judge_loss(model: Tuned, batch: list[dict], _: random.Random) -> torch.Tensor:
    labels = torch.tensor([list(LABELS).index(example["label"]) for example in batch], device=DEVICE)
    return nn.functional.cross_entropy(judged(model, batch), labels, label_smoothing=0.05)


def batches(examples: list[dict], size: int) -> Iterator[list[dict]]:
    return (examples[first : first + size] for first in range(0, len(examples), size))


@torch.no_grad()
def report(model: Tuned, examples: list[dict]) -> dict[str, float]:
    model.eval()
    results = defaultdict(list)
    for batch in batches(examples, 32):
        if "label" in batch[0]:
            for example, scores in zip(batch, judged(model, batch).cpu(), strict=True):
                results[f"{example['set']}, of three"].append(list(LABELS)[scores.argmax()] == example["label"])
                if example["label"] != "unstated":
                    results[f"{example['set']}, yes or no"].append(
                        list(LABELS)[scores[:2].argmax()] == example["label"]
                    )
            continue
        scores = model([(example["question"], text) for example in batch for text in example["texts"][:8]])[:, 0].cpu()
        for example, own in zip(batch, scores.split([len(example["texts"][:8]) for example in batch]), strict=True):
            if example["answerable"]:
                results[f"{example['set']}, first"].append(example["right"][own.argmax()])
            results[f"{example['set']}, best score if {'' if example['answerable'] else 'un'}answerable"].append(
                own.max()
            )
    return {name: round(float(np.mean(column)), 3) for name, column in sorted(results.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=("reranker", "judge"))
    parser.add_argument("--checkpoint", type=Path, required=True, help="a folder with the published model's files")
    parser.add_argument("--examples", type=Path, required=True, help="the folder that neural_examples.py wrote")
    parser.add_argument(
        "--output", type=Path, required=True, help="such as resources/askwell_resources/models/judge.npz"
    )
    arguments, rng = parser.parse_args(), random.Random(0)
    torch.manual_seed(0)
    files = sorted(arguments.examples.glob(f"{arguments.model}-*.jsonl.gz"))
    examples = [json.loads(line) for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]
    held_out, training = [], []
    for name in sorted({one["set"] for one in examples}):
        own = rng.sample(own := [one for one in examples if one["set"] == name], len(own))
        held_out += [one for one in own if one["held_out"]][: REPORTED if arguments.model == "reranker" else None]
        most, repeats = MOST[arguments.model].get(name), REPEATS[arguments.model].get(name, 1)
        training += [one for one in own if not one["held_out"]][:most] * repeats
    epochs, rate, size, frozen = SETTINGS[arguments.model]
    model = Tuned(arguments.checkpoint, RANK, frozen).to(DEVICE)
    optimizer = torch.optim.AdamW([one for one in model.parameters() if one.requires_grad], rate)
    steps = epochs * len(list(batches(training, size)))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.08 * steps), 1 - step / steps)
    )
    for epoch in range(epochs):
        model.eval()  # One pass needs no dropout.
        for batch in tqdm(list(batches(rng.sample(training, len(training)), size)), mininterval=30):
            (reranker_loss if arguments.model == "reranker" else judge_loss)(model, batch, rng).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        print(epoch + 1, json.dumps(report(model, held_out)), flush=True)
    np.savez_compressed(arguments.output, **model.changes())


if __name__ == "__main__":
    main()
