"""The built-in methods. Adding one adds a tableau and no code."""

from pendweb.solvers.notation import read_tableau
from pendweb.solvers.stepper import Method, RungeKutta
from pendweb.solvers.symplectic import SemiImplicitEuler, VelocityVerlet


def _checked(name: str, orders: tuple[int, int | None], text: str) -> RungeKutta:
    """A mistyped coefficient breaks an order condition or a row's sum, and so cannot survive an import."""
    tableau = read_tableau(text)
    if (tableau.order, tableau.embedded_order) != orders or tableau.first_unbalanced_stage is not None:
        raise ValueError(f"The tableau of {name} does not have the orders {orders}.")
    return RungeKutta(name, tableau)


EULER = _checked(
    "euler",
    (1, None),
    """
    0 |
    --+--
      | 1
    """,
)

MIDPOINT = _checked(
    "midpoint",
    (2, None),
    """
    0   |
    1/2 | 1/2
    ----+-------
        | 0    1
    """,
)

HEUN = _checked(
    "heun",
    (2, None),
    """
    0 |
    1 | 1
    --+---------
      | 1/2  1/2
    """,
)

RALSTON = _checked(
    "ralston",
    (2, None),
    """
    0   |
    2/3 | 2/3
    ----+---------
        | 1/4  3/4
    """,
)

KUTTA3 = _checked(
    "kutta3",
    (3, None),
    """
    0   |
    1/2 | 1/2
    1   | -1   2
    ----+--------------
        | 1/6  2/3  1/6
    """,
)

RK4 = _checked(
    "rk4",
    (4, None),
    """
    0   |
    1/2 | 1/2
    1/2 | 0    1/2
    1   | 0    0    1
    ----+-------------------
        | 1/6  1/3  1/3  1/6
    """,
)

THREE_EIGHTHS = _checked(
    "rk38",
    (4, None),
    """
    0   |
    1/3 | 1/3
    2/3 | -1/3  1
    1   | 1     -1   1
    ----+--------------------
        | 1/8   3/8  3/8  1/8
    """,
)

HEUN_EULER = _checked(
    "heun-euler",
    (2, 1),
    """
    0 |
    1 | 1
    --+---------
      | 1/2  1/2
      | 1    0
    """,
)

BOGACKI_SHAMPINE = _checked(
    "bogacki-shampine",
    (3, 2),
    """
    0   |
    1/2 | 1/2
    3/4 | 0     3/4
    1   | 2/9   1/3  4/9
    ----+--------------------
        | 2/9   1/3  4/9  0
        | 7/24  1/4  1/3  1/8
    """,
)

FEHLBERG = _checked(
    "fehlberg",
    (5, 4),
    """
    0     |
    1/4   | 1/4
    3/8   | 3/32       9/32
    12/13 | 1932/2197  -7200/2197  7296/2197
    1     | 439/216    -8          3680/513    -845/4104
    1/2   | -8/27      2           -3544/2565  1859/4104    -11/40
    ------+-------------------------------------------------------------
          | 16/135     0           6656/12825  28561/56430  -9/50   2/55
          | 25/216     0           1408/2565   2197/4104    -1/5    0
    """,
)

CASH_KARP = _checked(
    "cash-karp",
    (5, 4),
    """
    0   |
    1/5 | 1/5
    0.3 | 3/40        9/40
    3/5 | 0.3         -0.9     6/5
    1   | -11/54      5/2      -70/27       35/27
    7/8 | 1631/55296  175/512  575/13824    44275/110592  253/4096
    ----+--------------------------------------------------------------------
        | 37/378      0        250/621      125/594       0          512/1771
        | 2825/27648  0        18575/48384  13525/55296   277/14336  1/4
    """,
)

DORMAND_PRINCE = _checked(
    "dopri5",
    (5, 4),
    """
    0   |
    1/5 | 1/5
    0.3 | 3/40        9/40
    4/5 | 44/45       -56/15       32/9
    8/9 | 19372/6561  -25360/2187  64448/6561  -212/729
    1   | 9017/3168   -355/33      46732/5247  49/176    -5103/18656
    1   | 35/384      0            500/1113    125/192   -2187/6784     11/84
    ----+-----------------------------------------------------------------------------
        | 35/384      0            500/1113    125/192   -2187/6784     11/84     0
        | 5179/57600  0            7571/16695  393/640   -92097/339200  187/2100  1/40
    """,
)

# Tsitouras found these numerically, so they have no exact fractions. A backslash continues a row.
TSITOURAS = _checked(
    "tsit5",
    (5, 4),
    """
    0                  |
    0.161              | 0.161
    0.327              | -0.008480655492356989 0.335480655492357
    0.9                | 2.8971530571054935 -6.359448489975075 4.3622954328695815
    0.9800255409045097 | 5.325864828439257 -11.748883564062828 7.4955393428898365 -0.09249506636175525
    1                  | 5.86145544294642 -12.92096931784711 8.159367898576159 -0.071584973281401 \
                         -0.028269050394068383
    1                  | 0.09646076681806523 0.01 0.4798896504144996 1.379008574103742 \
                         -3.290069515436081 2.324710524099774
    -------------------+-------------------------------------------------------------------------
                       | 0.09646076681806523 0.01 0.4798896504144996 1.379008574103742 \
                         -3.290069515436081 2.324710524099774 0
                       | 0.09824077787029101 0.010816434459656747 0.4720087724042376 1.523719581277005 \
                         -3.872426680888636 2.782792630028961 -1/66
    """,
)

FIXED_STEP = (EULER, MIDPOINT, HEUN, RALSTON, KUTTA3, RK4, THREE_EIGHTHS)
ADAPTIVE = (HEUN_EULER, BOGACKI_SHAMPINE, FEHLBERG, CASH_KARP, DORMAND_PRINCE, TSITOURAS)
SYMPLECTIC: tuple[Method, ...] = (SemiImplicitEuler(), VelocityVerlet())
METHODS: dict[str, Method] = {method.name: method for method in (*FIXED_STEP, *ADAPTIVE, *SYMPLECTIC)}
