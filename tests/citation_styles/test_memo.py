from citation_styles.text.memo import memoized


def test_an_answer_is_worked_out_once_until_the_memo_is_full():
    asked = []
    upper = memoized(lambda word: asked.append(word) or word.upper(), size=2)

    assert list(map(upper, "ababca")) == list("ABABCA")
    assert asked == list("abca")
