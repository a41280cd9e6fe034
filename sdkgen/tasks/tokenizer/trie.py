"""Builds the double-array trie that core/text/trie.h walks."""

from bisect import bisect_left
from collections.abc import Mapping

from sdkgen.tasks.tokenizer.components import UnsupportedError
from sdkgen.tasks.tokenizer.layout import NONE, array

_UNUSED_LABEL = 0xFF
_WINDOW = 2048
_ALL = (1 << _WINDOW) - 1


class _Slots:
    """Finds room for a node's children. It gives up on holes that lie far behind."""

    def __init__(self) -> None:
        self._start = 0
        # Bit i is about slot `_start + i`. Slot 0 is the root, and base 0 means no children.
        self._free_slots = self._free_bases = _ALL - 1

    def claim(self, labels: list[int]) -> int:
        """A base that no other node has, with a free slot at each `base + label`."""
        fitting = self._free_bases
        for label in labels:
            fitting &= self._free_slots >> label
        lowest = fitting & -fitting
        self._free_bases ^= lowest
        for label in labels:
            self._free_slots ^= lowest << label
        offset = lowest.bit_length() - 1
        base = self._start + offset
        # The last 256 slots stay free, so that any node fits.
        if (excess := offset + 512 - _WINDOW) > 0:
            fresh = _ALL ^ (_ALL >> excess)
            self._free_slots = self._free_slots >> excess | fresh
            self._free_bases = self._free_bases >> excess | fresh
            self._start += excess
        return base


def trie(values: Mapping[str, int]) -> bytes:
    """A slot holds `base << 8 | label`, then the value of the key that ends there."""
    entries = sorted((key.encode(), value) for key, value in values.items())
    keys = [key for key, _ in entries]
    slots = _Slots()
    links, found = [_UNUSED_LABEL], [NONE]
    # Depth first, so that the rest of a word lies close together.
    waiting = [(0, 0, len(keys), 0)] if keys else []
    while waiting:
        slot, low, high, depth = waiting.pop()
        if len(keys[low]) == depth:
            found[slot] = entries[low][1]
            low += 1
        labels, ranges = [], []
        while low < high:
            label = keys[low][depth]
            end = high
            if keys[high - 1][depth] != label:
                end = bisect_left(keys, keys[low][:depth] + bytes([label + 1]), low, high)
            labels.append(label)
            ranges.append((low, end))
            low = end
        if not labels:
            continue
        base = slots.claim(labels)
        missing = base + labels[-1] + 1 - len(links)
        links += [_UNUSED_LABEL] * missing
        found += [NONE] * missing
        links[slot] |= base << 8
        for label, (low, end) in zip(labels, ranges, strict=True):
            links[base + label] = label
            waiting.append((base + label, low, end, depth + 1))
    if len(links) >= 1 << 24:
        raise UnsupportedError("a vocabulary with more than 16 million different prefixes")
    return array([number for slot in zip(links, found, strict=True) for number in slot])
