from fractions import Fraction

import pytest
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


RALSTON_4 = """0
.4 .4
.45573725 .29697761 .15875964
1 .21810040 -3.05096516 3.83286476
.17476028 -.55148066 1.20553560 .17118478"""


def test_a_tableau_is_judged_to_the_digits_given_and_a_slip_in_them_is_still_found():
    ralston = read_tableau(RALSTON_4)
    assert (ralston.order, ralston.is_rounded, ralston.first_unbalanced_stage) == (4, True, None)
    assert read_tableau(RALSTON_4.replace(".15875964", ".15876964")).order == 1
    assert not RK4.tableau.is_rounded


@pytest.mark.parametrize("root", ["sqrt(2)", "√2", "np.sqrt(2)", r"\sqrt{2}"])
def test_gills_method_with_its_roots_has_order_four(root):
    gill = "0\n1/2 1/2\n1/2 (R-1)/2 1 - 1/R\n1 0 -R/2 1+R/2\n1/6 (2 - R)/6 ( 2 +R )/6 1/6"
    tableau = read_tableau(gill.replace("R", root))
    assert (tableau.order, tableau.is_rounded) == (4, False)
