"""The network of `extractor.pages.lists.network` in PyTorch, and its fitting."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from extractor.pages.features.table import COLUMNS, Floats, Integers
from extractor.pages.features.words import HASH_MASK
from extractor.pages.lists.network import FIELDS, KINDS, REACHES, Role, count_tokens
from training.lists.examples import Example

EPOCHS = 30
_WIDTH, _TOKEN_WIDTH = 64, 24
# Rarer words would let the network recognise a site, and a reader recognise a name.
_LEAST_SITES = 25
_BATCH_LINES = 1200
_LEARNING_RATE = 6e-3
_SHARE_PER_EPOCH = {"labelled": 0.8, "changed": 0.25, "crawled": 0.4, "invented": 0.2}
_TOKEN_DROPOUT = 0.3
_TOKEN_EPS, _TOKEN_DECAY = 5e-4, 0.5
# How often a page is shown without a group of columns.
_BLANKED = {"class:": 0.4, "style:": 0.1, "link:": 0.2, "tag:": 0.15, "owner:": 0.2, "any:": 0.3}
_LONG_PAGE = 150


def vocabulary_of(examples: Sequence[Example]) -> Integers:
    by_site = defaultdict(list)
    for example in examples:
        if example.page.origin in ("labelled", "crawled"):
            by_site[example.page.site].append(example.table.hashes.ravel())
    used = np.concatenate([np.unique(np.concatenate(hashes)) for hashes in by_site.values()])
    return np.flatnonzero(np.bincount(used) >= _LEAST_SITES)


class _Batch(NamedTuple):
    """Several pages, one below the other."""

    values: Tensor
    tokens: csr_array
    groups: list[Tensor]
    targets: list[Tensor]
    weights: Tensor


class _Embed(torch.autograd.Function):
    """Several times as fast as an EmbeddingBag."""

    @staticmethod
    def forward(context: Any, table: Tensor, tokens: csr_array) -> Tensor:
        context.tokens = tokens
        return torch.from_numpy(tokens @ table.detach().numpy())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(context.tokens.T @ gradients[0].numpy()), None


class _Member(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        layers, width, outputs = len(REACHES), _WIDTH, len(Role) + len(KINDS) + len(FIELDS)
        shapes = {
            "tokens": ((words + 1, _TOKEN_WIDTH), 0.02),
            "input": ((len(COLUMNS) + _TOKEN_WIDTH, width), 0.08),
            "input_bias": ((width,), 0),
            "around": ((layers, 3 * width, width), 0.05),
            "around_bias": ((layers, width), 0),
            "gates": ((layers - 1, width, 3), 0.05),
            "usual": ((layers - 1, 3, width, width), 0.02),
            "back": ((layers, width, width), 0.04),
            "output": ((width, outputs), 0.05),
            "output_bias": ((outputs,), 0),
        }
        self.arrays = nn.ParameterDict(
            {
                name: nn.Parameter(scale * torch.randn(shape))
                for name, (shape, scale) in shapes.items()
            }
        )

    def forward(self, batch: _Batch) -> list[Tensor]:
        arrays, pages = self.arrays, batch.groups[-1]
        embedded = _Embed.apply(arrays["tokens"], batch.tokens)
        state = torch.cat([batch.values, embedded], 1) @ arrays["input"] + arrays["input_bias"]
        for layer, reach in enumerate(REACHES):
            normal = _normalised(state)
            same = (pages[reach:] == pages[:-reach])[:, None]
            before = pad(normal[:-reach] * same, (0, 0, reach, 0))
            after = pad(normal[reach:] * same, (0, 0, 0, reach))
            around = torch.cat([before, normal, after], 1)
            mixed = torch.addmm(arrays["around_bias"][layer], around, arrays["around"][layer])
            if layer:
                gates = 0.5 + 0.5 * torch.tanh(normal @ arrays["gates"][layer - 1])
                for n, group in enumerate(batch.groups):
                    usual = dropout(_mean(normal, gates[:, n, None], group), 0.2)
                    mixed = mixed + (usual @ arrays["usual"][layer - 1, n]).index_select(0, group)
            kept = (torch.rand(int(pages[-1]) + 1, _WIDTH) > 0.15) / 0.85
            state = state + (torch.relu(mixed) * kept[pages]) @ arrays["back"][layer]
        scores = _normalised(state) @ arrays["output"] + arrays["output_bias"]
        return [head.softmax(1) for head in scores.split([len(Role), len(KINDS), len(FIELDS)], 1)]


def fit_member(examples: Sequence[Example], vocabulary: Integers, seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    member = _Member(len(vocabulary))
    others = [array for name, array in member.arrays.items() if name != "tokens"]
    # Adam's usual steps are so large for rare words that whole titles are learnt by heart.
    words = {"params": [member.arrays["tokens"]], "eps": _TOKEN_EPS, "weight_decay": _TOKEN_DECAY}
    optimiser = torch.optim.AdamW([{"params": others}, words], weight_decay=0.15, fused=True)
    random = np.random.default_rng(seed)
    rows = np.zeros(HASH_MASK + 1, np.int64)
    rows[vocabulary] = np.arange(1, len(vocabulary) + 1)
    tokens = [count_tokens(example.table, rows, len(vocabulary) + 1) for example in examples]
    for counts in tokens:
        counts.sum_duplicates()
    plan = [pages for _ in range(EPOCHS) for pages in _epoch(examples, random)]
    for step, pages in enumerate(plan):
        done = (step + 1) / len(plan)
        for group in optimiser.param_groups:
            group["lr"] = _LEARNING_RATE * min(done * 20, 1.01 - done)
        batch = _batch([examples[n] for n in pages], [tokens[n] for n in pages], random)
        optimiser.zero_grad()
        _loss(member(batch), batch).backward()
        nn.utils.clip_grad_norm_(member.parameters(), 1.0)
        optimiser.step()
    return {name: array.detach().numpy() for name, array in member.arrays.items()}


def _epoch(examples: Sequence[Example], random: np.random.Generator) -> Iterator[list[int]]:
    pages, lines = [], 0
    for n in random.permutation(len(examples)):
        size = len(examples[n].table.shown)
        # A very long page is shown less often, and not only with less weight.
        if random.random() < _SHARE_PER_EPOCH[examples[n].page.origin] * min(1, 400 / size):
            pages.append(int(n))
            lines += size
        if lines >= _BATCH_LINES:
            yield pages
            pages, lines = [], 0


def _batch(examples: list[Example], tokens: list[csr_array], random: np.random.Generator) -> _Batch:
    sizes = np.array([len(example.table.shown) for example in examples])
    pages = np.repeat(np.arange(len(examples)), sizes)
    kept = (random.random((len(examples), len(COLUMNS))) > 0.05).astype(np.float32)
    kept[:, _NEVER_BLANKED] = 1
    for prefix, chance in _BLANKED.items():
        kept[
            np.flatnonzero(random.random(len(examples)) < chance)[:, None], _COLUMNS_OF[prefix]
        ] = 0
    values = np.concatenate([example.table.values for example in examples]) * kept[pages]
    matrix = vstack(tokens, format="csr")
    words_kept = random.random(matrix.nnz, np.float32) > _TOKEN_DROPOUT
    matrix.data = matrix.data * words_kept / np.float32(1 - _TOKEN_DROPOUT)
    counts = np.array([example.table.groups.max(axis=1) + 1 for example in examples])
    groups = np.hstack([example.table.groups for example in examples])
    groups = groups + (np.cumsum(counts, axis=0) - counts)[pages].T
    targets = zip(*(example.targets for example in examples), strict=True)
    weights = np.minimum(1, (_LONG_PAGE / np.minimum(sizes, 400)) ** 0.5).astype(np.float32)
    return _Batch(
        torch.from_numpy(values),
        matrix,
        [torch.from_numpy(np.ascontiguousarray(group)) for group in (*groups, pages)],
        [torch.from_numpy(np.concatenate(arrays)) for arrays in targets],
        torch.from_numpy(weights[pages]),
    )


_COLUMNS_OF = {p: [n for n, name in enumerate(COLUMNS) if name.startswith(p)] for p in _BLANKED}
# Without its heading, a list may truly be something else.
_NEVER_BLANKED = [n for n, name in enumerate(COLUMNS) if name.startswith(("inner:", "page:"))]


def _loss(heads: list[Tensor], batch: _Batch) -> Tensor:
    roles, kinds, fields = heads
    allowed, firmness, allowed_kinds, field, is_foreign = batch.targets
    # Somebody else's work is an entry all the same.
    is_own = roles[:, Role.OPENING :].sum(1).detach() * kinds[:, 0]
    losses = (
        firmness * _surprise((roles * allowed).sum(1))
        + 0.7 * _surprise((kinds * allowed_kinds).sum(1))
        + 0.4 * (field >= 0) * _surprise(fields.gather(1, field.clamp(min=0)[:, None])[:, 0])
        + 0.7 * is_foreign * _surprise(1 - is_own)
    )
    return (losses * batch.weights).sum() / _BATCH_LINES


def _surprise(probability: Tensor) -> Tensor:
    """Bounded, as some labels are wrong."""
    return -torch.log(probability + 1e-3)


def _mean(values: Tensor, weights: Tensor, group: Tensor) -> Tensor:
    count = int(group.max()) + 1
    total = torch.zeros(count, values.shape[1]).index_add(0, group, values * weights)
    return total / (torch.zeros(count, 1).index_add(0, group, weights) + 1)


def _normalised(state: Tensor) -> Tensor:
    return state * torch.rsqrt(state.square().mean(1, keepdim=True) + 1e-5)
