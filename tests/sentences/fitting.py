"""The layers of pbm/engine/sentences/network.py in PyTorch, for batches of mails, and how they are fitted."""

import numpy
import torch
from torch import nn
from torch.nn import functional

from pbm.engine.sentences.features import SPELLING
from pbm.engine.sentences.network import NAMES, PASSAGE
from tests.sentences.examples import joined

WORD, STATE, NAME, FOUND, HIDDEN, KEY = 64, 112, 128, 48, 176, 64
ROUNDS, BATCH, RATE, WORD_RATE = 7, 64, 0.003, 0.08
# The chance that each is hidden in fitting, so that the network leans on no single sign.
DROPPED = {"piece": 0.15, "spelling": 0.08, "tag": 0.05, "feature": 0.1, "patterns": 0.15, "unit": 0.2}
# Real mails are longer than these, so in each round some get the chat of others around them.
SHARE_WITH_CHAT = 0.05
# Most guesses are hopeless at once, and a fifth of those teaches as much as all.
HOPELESS, SHARE_OF_HOPELESS = -7, 0.2
# Few different values pack well.
WORD_STEP = 1 / 32


def _table(rows, width, spread):
    return nn.Embedding.from_pretrained(torch.randn(rows + 1, width) * spread, freeze=False)


class Model(nn.Module):
    def __init__(self, texts):
        super().__init__()
        self.is_spelling = numpy.array([True, *(text.startswith(SPELLING) for text in texts["words"])])
        spreads = torch.tensor(numpy.where(self.is_spelling, 0.01, 0.2)[:, None], dtype=torch.float32)
        # A batch uses few of its rows, so `fit` changes them itself.
        self.words = _table(len(texts["words"]), WORD, spreads).requires_grad_(False)
        self.proposals = _table(len(texts["proposals"]), FOUND, 0.05)
        kinds, width = len(texts["kinds"]), 2 * STATE + WORD
        self.kinds, self.last_by_kind = _table(kinds, HIDDEN, 0.1), _table(kinds, HIDDEN, 0.03)
        self.nearness = nn.Embedding.from_pretrained(torch.ones(kinds + 1, 3), freeze=False)
        self.lstm = nn.LSTM(WORD, STATE, batch_first=True, bidirectional=True)
        self.name, self.pool = nn.Linear(width, NAME), nn.Linear(width, NAME)
        self.first = nn.Linear((NAMES + 2) * NAME + FOUND, HIDDEN)
        self.query, self.key, self.value = nn.Linear(HIDDEN, KEY), nn.Linear(width, KEY), nn.Linear(width, HIDDEN)
        self.second, self.last = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, 1)
        self.has_orders = nn.Linear(NAME, 1)
        nn.init.constant_(self.last.bias, -3)

    def dropped(self, rows, chance=DROPPED["unit"]):
        """The same units of every word of a mail."""
        shape = (len(rows), *[1] * (rows.dim() - 2), rows.shape[-1])
        return rows * (torch.rand(shape) > chance) / (1 - chance) if self.training else rows

    def forward(self, table, inputs, mails):
        """The scores of the proposals, and of whether each mail has orders. `table` has the rows of `word_features`."""
        length, kinds, spans = inputs.length // mails, _whole(inputs.kinds), _whole(inputs.spans)
        strengths = torch.from_numpy(inputs.strengths).float()
        words = _added_up(table, inputs.word_features, inputs.word_of, inputs.length, strengths)
        words = self.dropped(words.view(mails, length, WORD))
        words = torch.cat([self.dropped(self.lstm(words)[0]), words], 2)
        mail = spans[:, PASSAGE, 0] // length
        places = torch.arange(length) + length * mail[:, None, None]
        is_inside = (spans[:, PASSAGE:, :1] <= places) & (places < spans[:, PASSAGE:, 1:])

        starts, ends = spans[:, :NAMES, 0], spans[:, :NAMES, 1]
        as_name, pooled = self.name(words).flatten(0, 1), self.pool(words)
        edges = torch.stack([starts, (ends - 1).clamp(0)], 2).view(-1, 2)
        is_named = (starts < ends).view(-1, 1).expand(-1, 2) / 2
        names = functional.embedding_bag(edges, as_name, mode="sum", per_sample_weights=is_named)
        _, firsts, passage = numpy.unique(inputs.spans[:, PASSAGE, 0], return_index=True, return_inverse=True)
        in_passages = pooled.index_select(0, mail[firsts]) - 1e4 * ~is_inside[firsts, 0, :, None]
        highest = pooled.max(1).values
        parts = [
            names.view(len(kinds), -1),
            in_passages.max(1).values.index_select(0, _whole(passage)),
            highest.index_select(0, mail),
            _added_up(self.proposals.weight, inputs.proposal_features, inputs.proposal_of, len(kinds)),
        ]
        hidden = self.first(torch.cat(parts, 1)) + self.kinds(kinds)

        counts = torch.bincount(mail, minlength=mails)
        most = int(counts.max())
        seats = mail * most + torch.arange(len(mail)) - (counts.cumsum(0) - counts)[mail]

        def times_own_mail(rows, matrices):
            padded = torch.zeros(mails * most, rows.shape[1]).index_copy(0, seats, rows)
            return (padded.view(mails, most, -1) @ matrices).flatten(0, 1).index_select(0, seats)

        attention = times_own_mail(self.query(hidden.relu()), self.key(words).transpose(1, 2)) / 8
        attention = attention + (self.nearness(kinds)[:, :, None] * is_inside).sum(1)
        hidden = (hidden + times_own_mail(attention.softmax(1), self.value(words))).relu()
        hidden = self.dropped(hidden, DROPPED["unit"] / 2)
        hidden = hidden + self.second(hidden).relu()
        return (hidden * self.last_by_kind(kinds)).sum(1) + self.last(hidden)[:, 0], self.has_orders(highest)[:, 0]


def _whole(array):
    return torch.from_numpy(array).long()


def _added_up(table, features, owners, count, strengths=None):
    offsets = _whole(numpy.searchsorted(owners, numpy.arange(count)))
    return functional.embedding_bag(_whole(features), table, offsets, mode="sum", per_sample_weights=strengths)


def _batches(examples, chance):
    """Of mails that are about as long."""
    chat = [one for one in examples if not one.has_orders]
    mails = []
    for one in examples:
        if chance.random() < SHARE_WITH_CHAT:
            parts = [chat[at] for at in chance.integers(len(chat), size=chance.integers(1, 4))]
            parts.insert(chance.integers(len(parts) + 1), one)
            one = joined(parts, numpy.cumsum([0, *(part.inputs.length for part in parts[:-1])]))
        mails.append(one)
    mails.sort(key=lambda one: one.inputs.length + chance.random())
    return [mails[at : at + BATCH] for at in chance.permutation(range(0, len(mails), BATCH))]


def _thinned(batch, mails, is_kept, model, chance):
    """The inputs of the proposals that are kept, with some of their signs hidden."""
    inputs = batch.inputs

    def stays(what, count):
        return chance.random(count) > DROPPED[what]

    count, mail = len(inputs.word_of), inputs.spans[:, PASSAGE, 0] // (inputs.length // mails)
    is_spelt = stays("piece", count) & stays("spelling", inputs.length)[inputs.word_of]
    of_words = numpy.where(model.is_spelling[inputs.word_features], is_spelt, stays("tag", count))
    has_features = is_kept & stays("patterns", mails)[mail]
    of_proposals = has_features[inputs.proposal_of] & stays("feature", len(inputs.proposal_of))
    return inputs._replace(
        **{name: getattr(inputs, name)[of_words] for name in ("word_features", "word_of", "strengths")},
        proposal_features=inputs.proposal_features[of_proposals],
        proposal_of=(is_kept.cumsum() - 1)[inputs.proposal_of[of_proposals]],
        kinds=inputs.kinds[is_kept],
        spans=inputs.spans[is_kept],
    )


def _loss(scores, labels, is_plain):
    """A label does not say which words give its order, so the odds of all its proposals are added up."""
    is_meant = torch.from_numpy(labels >= 0)
    orders, order = numpy.unique(labels[labels >= 0], return_inverse=True)
    odds = torch.zeros(len(orders)).index_add(0, _whole(order), scores[is_meant].clamp(-30, 30).exp())
    by_pattern = functional.softplus(-scores[is_meant & torch.from_numpy(is_plain)]).sum()
    return functional.softplus(scores[~is_meant]).sum() + torch.log1p(1 / odds).sum() + by_pattern / 10


def fit(examples, texts):
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    # The matrices are too small to gain from more.
    torch.set_num_threads(1)
    chance, model = numpy.random.default_rng(1), Model(texts)
    layers = [one for one in model.parameters() if one.requires_grad]
    optimizer = torch.optim.AdamW(layers, RATE, fused=True)
    last_scores, squares = numpy.zeros(examples[-1].places[-1] + 1), torch.zeros(len(model.words.weight))
    for done in range(ROUNDS):
        batches, total = _batches(examples, chance), 0
        for at, mails in enumerate(batches):
            progress = (done + at / len(batches)) / ROUNDS
            pace = min(30 * progress + 0.05, 1, 1.5 * (1 - progress) + 0.01)
            optimizer.param_groups[0]["lr"] = RATE * pace
            batch = joined(mails, mails[-1].inputs.length * numpy.arange(len(mails)))
            is_kept = (batch.labels >= 0) | (last_scores[batch.places] > HOPELESS)
            is_kept |= chance.random(len(is_kept)) < SHARE_OF_HOPELESS
            # A kind with no weights of its own is never guessed.
            is_kept &= (batch.inputs.kinds > 0) | (batch.inputs.spans[:, -1, 0] < batch.inputs.spans[:, -1, 1])
            inputs = _thinned(batch, len(mails), is_kept, model, chance)
            used, features = numpy.unique(inputs.word_features, return_inverse=True)
            used = _whole(used)
            table = model.words.weight[used].requires_grad_()
            scores, has_orders = model(table, inputs._replace(word_features=features), len(mails))
            wanted = torch.tensor([float(one.has_orders) for one in mails])
            loss = _loss(scores, batch.labels[is_kept], batch.is_plain[is_kept])
            loss += functional.binary_cross_entropy_with_logits(has_orders, wanted, reduction="sum")
            optimizer.zero_grad()
            (loss / BATCH).backward()
            nn.utils.clip_grad_norm_(layers, 5, foreach=True)
            optimizer.step()
            # AdaGrad, row by row.
            squares[used] += table.grad.square().mean(1)
            steps = table.grad / (squares[used, None] + 1e-6).sqrt()
            model.words.weight.index_add_(0, used, steps, alpha=-WORD_RATE * pace)
            last_scores[batch.places[is_kept]] = scores.detach().numpy()
            total += loss.item()
        print(f"Round {done + 1} of {ROUNDS}: a loss of {total / len(examples):.3f} for each mail", flush=True)
    model.words.weight.copy_((model.words.weight / WORD_STEP).round() * WORD_STEP + 0)
    return model.half().float().eval()


def scores_of(model, example):
    return model(model.words.weight, example.inputs, 1)[0].detach().numpy()


def as_arrays(model, texts):
    arrays = {name: one.half().numpy() for name, one in model.state_dict().items() if "has_orders" not in name}
    return arrays | {f"{name}.texts": numpy.frombuffer("\n".join(own).encode(), "u1") for name, own in texts.items()}
