"""A sum follows the order of docs/order.md."""

import orders
import pytest
from oracle import assert_same, raw, words
from pinned import full_width

LENGTHS = [0, 1, 2, 7, 32, 33, 47, 64, 65, 300, 512, 513, 540, 545, 1025, 8192, 8200, 20_011]


@pytest.mark.parametrize("length", LENGTHS)
def test_the_reference_program_gives_the_bits_of_sum(length):
    for label in "abcdefgh"[: 8 if length < 2000 else 2]:
        x = full_width(label, length)
        assert_same(x.sum(), raw(*orders.total(list(zip(*words(x), strict=True)))))
