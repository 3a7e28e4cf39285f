import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_crowd import simulate
from benchmarks.vote_sets import calibration_error, graded
from mlcore.aggregation import aggregate, fit

MIXED = np.linspace(0.55, 0.95, 20)


def accuracy(result, truth):
    return graded(result, truth)["right"].mean()


def misleading(truth, share):
    """The truth, were this share of the items to fool everyone."""
    return truth.mask(np.random.default_rng(1).random(len(truth)) < share, 1 - truth)


@pytest.mark.parametrize(("people", "items"), [(2, 10), (2, 400), (3, 20), (4, 12), (4, 60)])
@pytest.mark.parametrize("seed", range(4))
def test_people_of_no_distinguishable_skill_get_the_plain_count(people, items, seed):
    votes, _ = simulate([0.8] * people, items, votes=people, seed=seed)
    columns = ["item", "label", "tie"]
    assert aggregate(votes)[columns].equals(aggregate(votes, "majority")[columns])


def test_an_expert_who_is_shown_by_gold_breaks_ties():
    votes, truth = simulate([0.98, 0.55], items=200, votes=2)
    assert aggregate(votes)["tie"].mean() > 0.3
    assert accuracy(fit(votes, known=truth[:40]), truth[40:]) > 0.95


def test_constant_answerers_are_outvoted_by_a_minority():
    votes, truth = simulate([0.9] * 7, items=300, votes=7)
    votes.loc[votes["annotator"] < 4, "label"] = 1
    assert accuracy(fit(votes), truth) > 0.9


def test_someone_who_has_the_labels_the_wrong_way_round_still_helps():
    votes, truth = simulate([0.8, 0.8, 0.8, 0.03], items=1000, votes=4)
    assert accuracy(fit(votes), truth) > 0.94


def test_confidence_is_not_discounted_for_a_crowd_that_errs_independently():
    votes, truth = simulate(MIXED, items=4000, votes=5)
    assert calibration_error(graded(fit(votes), truth)) < 0.03


def test_confidence_in_a_large_study_does_not_depend_on_the_order_of_rows():
    votes, _ = simulate(MIXED, items=8000, votes=4)
    first, second = (fit(rows).probabilities.sort_index() for rows in (votes, votes[::-1]))
    assert np.allclose(first, second)


@pytest.mark.parametrize("share", [0, 0.25])
def test_an_audit_corrects_confidence_in_either_direction(share):
    votes, truth = simulate(MIXED, items=3000, votes=3)
    truth = misleading(truth, share)
    before = calibration_error(graded(fit(votes), truth[150:]))
    after = calibration_error(graded(fit(votes, known=truth[:150]), truth[150:]))
    assert after < min(0.75 * before, 0.06)


def test_a_classifier_is_trusted_as_far_as_it_deserves():
    votes, truth = simulate([0.75] * 10, items=1500, votes=2)
    noise = np.random.default_rng(5).normal(size=len(truth))

    def with_prior(log_odds):
        ones = 1 / (1 + np.exp(-log_odds))
        return fit(votes, prior=pd.DataFrame({"1": ones, "0": 1 - ones}))

    assert accuracy(with_prior(2 * truth - 1 + noise), truth) > accuracy(fit(votes), truth) + 0.08
    confident_nonsense = with_prior(pd.Series(5 * noise)).posterior
    assert np.abs(confident_nonsense - fit(votes).posterior).mean() < 0.03


def test_the_classifier_only_chooses_among_given_labels_and_each_label_says_what_decided_it():
    votes, truth = simulate(MIXED, items=1500, votes=2)
    ones = 0.02 + 0.96 * truth.mask(truth.index % 5 == 0, 1 - truth)
    result = fit(votes, prior=pd.DataFrame({1: ones, 0: 1 - ones}), known=truth[:5])
    items = result.items.set_index("item").drop(truth.index[:5])
    assert set(result.items["decided_by"]) - set(items["decided_by"]) == {"gold"}

    labelled = items[~items["tie"]]
    support = (votes["label"] == votes["item"].map(labelled["label"])).groupby(votes["item"]).sum()
    favoured = labelled["label"] == ones[labelled.index].round()
    expected = np.select(
        [support[labelled.index] == 2, favoured], ["votes", "classifier"], "records"
    )
    assert support[labelled.index].min() == 1
    assert labelled["decided_by"].tolist() == expected.tolist()
    assert set(expected) == {"votes", "classifier", "records"}


@pytest.mark.parametrize("overlap", [0, 15])
def test_a_weak_classifier_does_not_overrule_lone_votes(overlap):
    votes, truth = simulate([0.95] * 200, items=600, votes=2)
    votes = votes[(votes["item"] < overlap) | ~votes.duplicated("item")]
    ones = 1 / (1 + np.exp(0.5 - truth - np.random.default_rng(5).normal(size=len(truth))))
    assert accuracy(fit(votes, prior=pd.DataFrame({1: ones, 0: 1 - ones})), truth) > 0.92


def test_skill_intervals_hold_the_true_skill_and_narrow_with_work_and_gold():
    skills = np.linspace(0.55, 0.95, 60)
    few, many = (fit(simulate(skills, items, votes=5)[0]).annotators for items in (300, 5000))
    for people in (few, many):
        true = skills[people["annotator"]]
        assert ((people["skill_low"] <= true) & (true <= people["skill_high"])).mean() > 0.95
    votes, truth = simulate(skills, 5000, votes=5)
    on_gold = fit(votes, known=truth).annotators
    widths = [(p["skill_high"] - p["skill_low"]).mean() for p in (few, many, on_gold)]
    assert widths[0] > widths[1] + 0.1 > widths[2] + 0.25


def test_votes_that_cannot_be_checked_say_nothing_of_skill():
    people = fit(simulate([0.9, 0.6], items=50, votes=1)[0]).annotators
    assert np.allclose(people[["skill_low", "skill_high"]], [0, 1])


def test_hundreds_of_labels_need_no_matrix_an_annotator():
    votes, truth = simulate([0.7] * 100, items=1000, votes=3, labels=300)
    assert accuracy(fit(votes), truth) > 0.8


@pytest.mark.parametrize("name", ["dog", "rte"])
def test_auto_beats_the_majority_on_real_votes(public_data, name):
    votes = pd.read_csv(public_data / "votes" / name / "votes.csv.gz")
    truth = pd.read_csv(public_data / "votes" / name / "truth.csv").set_index("item")["truth"]
    assert accuracy(fit(votes), truth) > accuracy(fit(votes, "majority"), truth) + 0.01
