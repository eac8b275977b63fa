import json
import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sdviz
from sdviz.api.arguments import cohort_of, rule_of
from sdviz.cli import main
from sdviz.core.measures import wracc
from sdviz.core.subgroup import assess
from sdviz.evidence import shuffles
from sdviz.evidence.calibration import Calibration
from sdviz.evidence.executors import Threads
from sdviz.evidence.permutation import shuffle_test, why_untestable
from sdviz.result import ranked
from sdviz.search.effort import TooLong
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from sdviz.search.work import Cancelled, Progress
from sdviz.tables.examples import bundled
from tests.evidence.null_cohorts import NULLS, any_rule_significant, complete, noise, plan_for
from tests.oracle import every_condition
from tests.synthetic import small_bags, small_table

CHD = ("diagnosis", "CHD")
PAIRS = Settings(depth=2)


@pytest.fixture(scope="module")
def cohort(heart):
    return cohort_of(heart, *CHD, {})


@pytest.fixture(scope="module")
def chance(cohort):
    return shuffle_test(cohort, PAIRS, 300)


def judged(chance, cohort, text):
    return chance.judge(cohort, assess(cohort, rule_of(cohort, text), wracc, 2))


def null_cohort(name, seed, patients):
    table = NULLS[name](np.random.default_rng([1, seed]), patients)
    return cohort_of(table, "y", True, {"bag": "bag" if "bag" in table else None})


def brute_force(table, cohort, settings, orders):
    """For every rule: its length, and its (FP, TP, log p) in each order, by SciPy."""
    units = np.arange(len(table)) if cohort.bags is None else cohort.bags
    masks = [(name, m) for name in cohort.analysable for m in every_condition(table, [name])]
    dealt = {}
    for length in range(1, settings.depth + 1):
        for rule in combinations(masks, length):
            names = frozenset(name for name, _ in rule)
            if names not in dealt:
                gaps = table[list(names)].isna()
                rows = np.bincount(units, ~gaps.any(axis=1))
                known = rows >= cohort.min_instances
                band = np.round(4 * np.log2(rows.clip(1)))
                stratum, cell = cohort.stratum, cohort.stratum * 100 + band
                patchy = (gaps.groupby(units).nunique() > 1).any(axis=None)
                if patchy:
                    stratum = cell = np.round(5 * np.log2(rows.clip(1)))
                cell = np.where(known, cell, -1)
                strata = (stratum == np.arange(40)[:, None]).astype(int)
                by_fisher = not patchy and not stratum.any()
                ill = np.zeros(orders.shape, int)
                for each in set(cell) - {-1}:
                    for shuffled, order in zip(ill, orders, strict=True):
                        count = cohort.positive[cell == each].sum()
                        shuffled[order[cell[order] == each][:count]] = 1
                margins = strata @ known, strata @ (known & cohort.positive)
                dealt[names] = ill, by_fisher, strata, *margins
            ill, by_fisher, strata, total, pos = dealt[names]
            covered = np.bincount(units, np.all([m for _, m in rule], 0)) >= cohort.min_instances
            tp, size = ill @ covered, strata @ covered
            yield length, size.sum() - tp, tp, by_fisher, total, pos, size


def log_ps(tp, by_fisher, total, pos, size):
    margins = (part[by_fisher, :1] for part in (total.clip(1), pos, size))
    fisher = stats.hypergeom.sf(tp[by_fisher] - 1, *margins)
    rate = pos / total.clip(1)
    variance = (size * rate * (1 - rate) * (total - size) / (total - 1).clip(1)).sum(1)[:, None]
    z = (tp - (size * rate).sum(1)[:, None] - 0.5) / np.sqrt(variance.clip(1e-12))
    logs = np.where(variance > 0, stats.norm.logsf(z), 0)
    logs[by_fisher] = np.log(fisher)
    return logs


def equal_bags(seed):
    """Rules on columns with gaps are tested in strata here, and the others in one table."""
    table = small_bags(seed)
    table = table[: len(table) // 3 * 3].assign(bag=lambda rows: rows.index // 3)
    return table.assign(y=table.bag % 2, whole=table.index % 5)


@pytest.mark.parametrize(
    ("make", "seed", "least", "depth"),
    [
        *((small_table, seed, 0, depth) for seed, depth in {0: 2, 1: 3, 2: 2, 3: 2, 5: 3}.items()),
        *((small_bags, *case) for case in [(1, 1, 2), (2, 1, 3), (3, 2, 2)]),
        (equal_bags, 1, 1, 2),
    ],
)
def test_each_shuffles_best_and_the_region_are_those_of_brute_force(make, seed, least, depth):
    table = make(seed)
    cohort = cohort_of(table, "y", 1, {"bag": "bag", "min_instances": least} if least else {})
    settings = Settings(depth=depth, min_tp=1 + seed % 3, seed=seed)
    chance = shuffle_test(cohort, settings, 40)
    orders = shuffles.shuffled_orders(len(cohort.positive), seed, range(40))
    length, fp, tp, *rest = map(
        np.array, zip(*brute_force(table, cohort, settings, orders), strict=True)
    )
    logs = np.where(tp >= settings.min_tp, log_ps(tp, *rest), 0)
    best = [logs[length <= k].min(axis=0) for k in range(1, depth + 1)]
    assert chance.calibration.best == pytest.approx(np.array(best), abs=1e-9)

    line = np.array(chance.region)
    assert line[:, 0].tolist() == list(range(cohort.census.negatives + 1))
    by_chance = (tp >= settings.min_tp) & (logs > chance.calibration.critical_log_p())
    assert (tp <= line[fp, 1])[by_chance].all()


def test_cutting_up_the_work_changes_nothing(cohort, chance, monkeypatch):
    monkeypatch.setattr(shuffles, "_MOST_TOGETHER", 70)
    monkeypatch.setattr(shuffles, "_CHUNK", 1e5)
    ticked = replace(cohort, columns=("age",))
    ranking = replace(PAIRS, g=3, c=1, measure="wracc", top=2, method="sdmap")
    again = pickle.loads(pickle.dumps(shuffle_test(ticked, ranking, 300, executor=Threads(3))))
    assert np.array_equal(again.calibration.best, chance.calibration.best)
    assert again.region == chance.region
    assert judged(again, cohort, "age > 62") == judged(chance, cohort, "age > 62")
    other = shuffle_test(cohort, replace(PAIRS, seed=1), 300)
    assert not np.array_equal(other.calibration.best, chance.calibration.best)


def test_counts_beyond_sixteen_bits():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.random(90_000) < 0.5, "y": rng.random(90_000) < 0.9})
    cohort, settings = cohort_of(table, "y", True, {}), Settings(depth=1)
    real = np.argsort(~cohort.positive)[None].astype(np.int32)
    best, _ = shuffles.best_log_p(plan_for(cohort, settings), real, Progress())
    counts = pd.crosstab(table.x, table.y)
    least = min(stats.fisher_exact(counts, side).pvalue for side in ("less", "greater"))
    assert np.exp(best.item()) == pytest.approx(least)


def test_the_calibration_is_exact_when_any_order_may_be_the_real_one():
    rng = np.random.default_rng(0)
    best = np.minimum.accumulate(-rng.gumbel([[4], [7], [9]], size=(3, 200)).round(1))
    lowest = []
    for real in range(200):
        others = Calibration.of(np.delete(best, real, axis=1), np.array([4.0, 7.0, 9.0]))
        lowest.append(min(others.p(best[k, real], k + 1) for k in range(3)))
    for level in (0.01, 0.05, 0.2, 0.5):
        assert level * 0.7 - 0.005 <= np.mean(np.array(lowest) <= level) <= level
    assert others.p(-8, 1) < others.p(-8, 2) < others.p(-8, 3)


@pytest.mark.parametrize(
    "name", ["rare outcome, a panel mostly for the ill", "bags, tests mostly for the ill"]
)
def test_noise_is_rarely_significant(name):
    alarms = [
        any_rule_significant(null_cohort(name, seed, 150), Settings(depth=2, cuts=4, seed=seed), 50)
        for seed in range(60)
    ]
    assert np.sum(alarms, axis=0)[0] <= stats.binom.ppf(0.99, 60, 0.05)


def test_a_column_known_only_for_the_ill_does_not_hide_a_real_group(heart):
    staged = heart.assign(stage=heart.age.where(heart.diagnosis == "CHD"))
    found = sdviz.check(staged, ["vessels > 0", "stage > 60"], *CHD, depth=2, permutations=99)
    assert [group.p_permutation for group in found] == [0.01, 1]


def test_without_gaps_the_region_is_where_the_test_fails():
    cohort = cohort_of(complete(np.random.default_rng(0), 120), "y", True, {})
    chance = shuffle_test(cohort, PAIRS, 200)
    pos, neg = cohort.census.positives, cohort.census.negatives
    for fp, tp in chance.region[:30]:
        on, above = shuffles.fisher_log_p(np.array([tp, tp + 1]), fp, pos, neg)
        assert chance.calibration.p(on, 2) >= 0.05 > chance.calibration.p(above, 2)
    assert "200 shuffles" in chance.region_caption


@pytest.mark.parametrize(
    ("typed", "searched"),
    [
        ("vessels >= 3", "vessels > 2"),
        ("vessels > 2.9", "vessels > 2"),
        ("vessels = 3", "vessels > 2"),
        ("vessels != 0", "vessels > 0"),
        ("sex != female", "sex = male"),
        ('thallium IN ("fixed defect", "reversible defect")', "thallium != normal"),
    ],
)
def test_the_same_patients_in_other_words_are_inside_the_search(cohort, chance, typed, searched):
    p = judged(chance, cohort, searched).p_permutation
    assert p is not None
    assert judged(chance, cohort, typed).p_permutation == p


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("cholesterol > 400", "'cholesterol > 400' is not among.*all cut-offs"),
        ("vessels = 1", "is not among the conditions searched.$"),
        ("vessels > 0 AND vessels != 2", "is not among"),
        ('chest_pain IN (asymptomatic, "typical angina")', "is not among"),
        ("sex = male AND 0 < vessels <= 2", "3 conditions, and the search stops at 2"),
        ("vessels > 2 AND sex = female", "fewer than 12 TP"),
    ],
)
def test_a_rule_outside_the_search_keeps_its_adjusted_p(cohort, chance, text, reason):
    group = judged(chance, cohort, text)
    assert group.p_permutation is None
    assert pd.Series([group.why_no_permutation]).str.contains(reason).all()
    assert group.confirmed == (group.p_adjusted < 0.05)


@pytest.mark.parametrize(
    "keywords", [{"cuts": 5}, {"negations": False}, {"discretise": "equal-frequency", "bins": 4}]
)
def test_every_rule_that_a_search_finds_is_inside_it(cohort, keywords):
    settings = Settings(depth=2, **keywords)
    chance = shuffle_test(cohort, settings, 20)
    groups = run(cohort, settings).every(wracc)
    assert {chance.judge(cohort, group).why_no_permutation for group in groups} == {""}


def test_the_verdict_follows_the_permutation_p_either_way(cohort, chance):
    group = judged(chance, cohort, "vessels > 0")
    assert group.p_permutation == 1 / 301
    assert not replace(group, p_permutation=0.05).confirmed
    assert replace(group, log_p_adjusted=0.0).verdict == "Unlikely to be chance"


def test_the_notice_follows_the_judged_groups(cohort):
    settings = Settings(depth=1, min_tp=60)
    findings = run(replace(cohort, columns=("cholesterol", "resting_ecg", "sex")), settings)
    findings = replace(findings, log_p_adjusted=np.zeros(len(findings.rules)))
    assert "No group listed is confirmed" in ranked(findings, settings).notices[0]
    assert not ranked(findings, settings, shuffle_test(cohort, settings, 50)).notices


def test_groups_of_bags_are_judged_by_the_stratified_statistic():
    cohort = null_cohort("bags of unequal size", 0, 200)
    group = judged(shuffle_test(cohort, Settings(depth=1), 99), cohort, "sign2 = a")
    assert shuffles.fisher_log_p(group.tp, group.fp, 80, 120) < np.log(0.001)
    assert group.p_permutation > 0.05


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"method": "beam"}, "does not try every rule"),
        ({"start": "sex = male"}, "without a starting group"),
        ({"discretise": "fayyad-irani"}, "fitted to the outcome"),
        ({"depth": 6}, "too many"),
    ],
)
def test_searches_that_cannot_be_repeated(cohort, keywords, reason):
    cohort, settings = replace(cohort, columns=("sex",)), Settings(**keywords)
    chance = shuffle_test(cohort, settings, 100)
    assert reason in chance.why_not
    assert (chance.why_not, chance.region) == (why_untestable(cohort, settings), ())
    assert judged(chance, cohort, "sex = male").why_no_permutation == chance.why_not


def test_too_few_shuffles_leave_the_verdict_alone(heart):
    found = sdviz.mine(heart, *CHD, depth=1, permutations=19)
    assert found[0].confirmed
    assert found[0].p_permutation is None
    assert "no p can fall below 0.05" in found.notices[0]
    assert sdviz.mine(heart, *CHD, depth=1, permutations=20)[0].p_permutation == 1 / 21


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"permutations": 0}, "permutations must be a whole number"),
        ({"permutations": 50, "seed": -1}, "seed must be"),
        ({"scheduler": "unused"}, "Add --permutations N"),
    ],
)
def test_refusals(heart, keywords, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        sdviz.mine(heart, *CHD, **keywords)


def test_a_test_of_hours_is_refused(cohort):
    with pytest.raises(TooLong, match=r"Use fewer shuffles or depth 4, or start it anyway"):
        shuffle_test(cohort, Settings(method="sdmap", depth=6), 1000)


def test_a_forced_test_reports_progress_and_can_be_cancelled():
    class Impatient(Progress):
        def report(self, step, fraction):
            super().report(step, fraction)
            if "shuffles" in step and fraction > 0:
                self.cancel()

    table = noise(np.random.default_rng(0), 300).assign(y=np.arange(300) % 2)
    settings, progress = Settings(method="sdmap", depth=5, force=True), Impatient()
    with pytest.raises(Cancelled):
        shuffle_test(cohort_of(table, "y", 1, {}), settings, 1000, progress)
    assert 0 < progress.fraction < 1


def test_the_commands(capsys):
    path = str(bundled("data") / "heart.csv")
    options = [path, "--target", "diagnosis", "--positive", "CHD", "--depth", "2", "--seed", "3"]
    found = sdviz.mine(sdviz.read_table(path), *CHD, depth=2, permutations=99, seed=3)
    assert main(["mine", *options, "--permutations", "99", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == found.to_dict()
    assert found.to_frame().p_permutation.tolist() == [group.p_permutation for group in found]
    rules = ["--rule", str(found[0].rule), "--rule", "cholesterol > 400"]
    assert main(["check", *options, "--permutations", "99", *rules]) == 0
    out, err = capsys.readouterr()
    names, inside, outside = out.splitlines()[2:]
    assert "permutation p" in names
    assert (inside.split()[6], outside.split()[6]) == ("0.01", "–")
    assert "the adjusted p decides. 'cholesterol > 400' is not among" in err
