"""Columns of strings with codes of as few bytes as will do. Most need one byte a word, not four."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def packed(values: pa.Array, places: NDArray[Any]) -> pa.DictionaryArray:
    """The value at each place."""
    coded = values.dictionary_encode()
    if len(coded.dictionary) == 1:  # as in a column that the parser leaves empty
        codes = np.zeros(len(places), np.int8)
    else:
        codes = _narrow_codes(coded).take(places)
    return pa.DictionaryArray.from_arrays(codes, coded.dictionary, safe=False)


def joined(columns: Sequence[pa.ChunkedArray]) -> pa.Array | pa.ChunkedArray:
    """The columns end to end. If they have dictionaries, the result has one for them all."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    if not (chunks and pa.types.is_dictionary(columns[0].type)):
        return pa.chunked_array(chunks, columns[0].type)
    # Arrow's own way needs codes of one width, and copies them all twice.
    dictionaries: list[pa.Array] = []
    starts, values_so_far = [], 0
    for chunk in chunks:
        if not dictionaries or not chunk.dictionary.equals(dictionaries[-1]):
            dictionaries.append(chunk.dictionary)
            values_so_far += len(chunk.dictionary)
        starts.append(values_so_far - len(chunk.dictionary))
    coded = pa.concat_arrays(dictionaries).dictionary_encode()
    new_codes = _narrow_codes(coded)
    # In Arrow's memory, which unlike numpy's can be given back to the system.
    room = pa.allocate_buffer(sum(map(len, chunks)) * new_codes.itemsize)
    codes, filled = np.frombuffer(room, new_codes.dtype), 0
    for chunk, start in zip(chunks, starts, strict=True):
        codes[filled : filled + len(chunk)] = new_codes[start:][chunk.indices.to_numpy()]
        filled += len(chunk)
    return pa.DictionaryArray.from_arrays(codes, coded.dictionary, safe=False)


def _narrow_codes(coded: pa.DictionaryArray) -> NDArray[Any]:
    narrowest_signed = np.min_scalar_type(-1 - len(coded.dictionary))
    return np.asarray(coded.indices.to_numpy(), narrowest_signed)
