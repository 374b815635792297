"""The results of double and coupled pendulums, as the page, the report and the terminal show them."""
