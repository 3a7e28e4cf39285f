"""How far annotators agree beyond chance, and where they do not.

There is a report for each shape of answer. Each is ready for JSON and has `alpha`,
`alpha_interval`, `meaning`, `counts`, and a `reason` in place of scores that the data cannot give.
"""

from mlcore.agreement.choices import over_time, report
from mlcore.agreement.scales import scale_report, trace_report
from mlcore.agreement.sets import set_report
from mlcore.agreement.spans import span_report

__all__ = ["over_time", "report", "scale_report", "set_report", "span_report", "trace_report"]
