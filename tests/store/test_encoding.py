from unittest.mock import patch

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from umplugin.core.table import Table
from umplugin.store import encoding

TABLE = Table("scores", "test", ("user", "score"), "", people=("user",))


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b]", '"']), st.none() | st.integers(-9, 9))), st.integers(1, 5)
)
def test_each_person_gets_one_piece_with_their_rows_in_order(rows, slice_size):
    frame = pd.DataFrame(rows, columns=TABLE.columns).astype({"score": "Int64"})
    with patch.object(encoding, "ROWS_AT_A_TIME", slice_size):
        encoded = encoding.encode({TABLE: frame})
    users = list(dict.fromkeys(user for user, _ in rows))
    assert [user for _, user, _ in encoded.by_person] == users
    assert [
        tuple(row.values())
        for row in encoding.rows_of(list(TABLE.columns), [piece for *_, piece in encoded.by_person])
    ] == sorted(rows, key=lambda row: users.index(row[0]))
