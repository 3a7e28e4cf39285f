import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.games import cursors

SECONDS = 12
points = st.tuples(st.floats(-1, 1), st.floats(-1, 1))
tracks = st.lists(points | st.none(), min_size=SECONDS, max_size=SECONDS)
several = st.lists(tracks, max_size=3)


def parked(point):
    return [point] * SECONDS


@given(tracks, tracks, several, several)
def test_points_are_never_negative_and_have_a_ceiling(mine, theirs, decoys, habits):
    most = cursors.POINTS_A_SECOND * (1 + cursors.LEAD_BONUS) * len(cursors.meetings(mine, theirs))
    assert 0 <= cursors.score(mine, theirs, SECONDS, decoys, habits) <= most


@given(tracks, tracks, several)
def test_doing_the_same_for_every_clip_earns_nothing(mine, theirs, decoys):
    assert cursors.score(mine, theirs, SECONDS, decoys, [mine, mine]) == 0


@given(tracks, several)
def test_a_newcomer_who_stays_in_the_centre_earns_nothing(theirs, decoys):
    assert cursors.score(parked((0, 0)), theirs, SECONDS, decoys, []) == 0


@given(tracks, tracks, several)
def test_agreement_that_any_clip_would_have_given_earns_nothing(mine, theirs, habits):
    assert cursors.score(mine, theirs, SECONDS, [theirs], habits) == 0


@given(points, points, st.floats(0, 30))
def test_overlap_is_symmetric_and_shrinks_with_the_cursors(one, other, second):
    now, later = (cursors.radius(second + more, 30) for more in (0, 5))
    assert cursors.overlap(one, other, now) == cursors.overlap(other, one, now)
    assert 0 <= cursors.overlap(one, other, later) <= cursors.overlap(one, other, now) <= 1


@given(st.floats(1, 30))
def test_the_first_third_of_any_clip_is_blind(length):
    assert all(length / 3 <= start < length for start, _ in cursors.glimpses(length))


def test_whoever_gets_there_first_earns_more():
    leader, follower = parked((0.9, 0.9)), [(0.9, -0.9)] * 4 + [(0.9, 0.9)] * 8
    elsewhere = [parked((-0.9, -0.9))]
    assert cursors.score(follower, leader, SECONDS, elsewhere, elsewhere) == 80
    assert cursors.score(leader, follower, SECONDS, elsewhere, elsewhere) == 95


@pytest.mark.parametrize("start", [0, 60])
def test_a_sparse_trace_is_held_between_its_samples_but_not_for_ever(start):
    track = cursors.as_track([[start + 1.2, 0.1, 0.2], [start + 3.9, 0.3, 0.4, 1]], start, 10)
    assert track == [None, *[[0.1, 0.2]] * 2, *[[0.3, 0.4]] * 5, None, None]


def test_an_outlier_is_the_last_choice_of_partner():
    crowd = [parked((-0.9, 0.9)), parked((0.5, 0.5)), parked((0.4, 0.6)), parked((0.6, 0.5))]
    assert cursors.most_typical_first(crowd)[-1] == 0
