"""Several methods on one problem: the runs, and what is shown of them."""
