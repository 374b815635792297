from fractions import Fraction

from pytest import approx
from scipy.integrate import DOP853

from pendweb.solvers.methods import MIDPOINT, RK4
from pendweb.solvers.notation import read_tableau
from pendweb.solvers.order import order_of, trees


def test_the_conditions_of_each_order_are_as_many_as_the_rooted_trees():
    assert [len(trees(order)) for order in range(1, 11)] == [1, 1, 2, 4, 9, 20, 48, 115, 286, 719]


def test_scipys_eighth_order_method_is_found_to_have_order_eight():
    assert order_of(DOP853.A, DOP853.B) == 8


def test_the_first_condition_that_fails_is_named_with_its_value():
    failed = MIDPOINT.tableau.first_failed_condition
    assert (failed.order, failed.formula, failed.needed, failed.found) == (3, "Σ bᵢ cᵢ²", Fraction(1, 3), 1 / 4)
    assert RK4.tableau.first_failed_condition.found == approx(5 / 24)


def test_simpsons_weights_on_wrong_stages_fail_the_nested_condition():
    failed = read_tableau("0\n1/2 1/2\n1 0 1\n1/6 2/3 1/6").first_failed_condition
    assert (failed.formula, failed.needed, failed.found) == ("Σ bᵢ aᵢⱼ cⱼ", Fraction(1, 6), approx(1 / 12))


def test_a_node_that_is_not_its_rows_sum_is_found():
    assert read_tableau("0\n1/3 1/2\n0 1").first_unbalanced_stage == 1
    assert RK4.tableau.first_unbalanced_stage is None
