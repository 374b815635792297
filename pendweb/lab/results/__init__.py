"""The results of one run, as the page, the report and the terminal show them."""

from pendweb.lab.results.measurement import Measurement
from pendweb.lab.results.panel import Results
from pendweb.lab.results.run import MeasuredRun, Recording, in_real_time, measure_run

__all__ = ["MeasuredRun", "Measurement", "Recording", "Results", "in_real_time", "measure_run"]
