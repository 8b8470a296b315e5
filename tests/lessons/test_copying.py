from tests.lessons.copying import passing


def test_a_copied_answer_would_be_found():
    def last_columns(table, how_many):
        return table[:, -how_many:]

    def first_columns(table, how_many):
        return table[:, :how_many]

    assert passing(["bottom_cards"], [first_columns, last_columns]) == [
        ("bottom_cards", "last_columns")
    ]
