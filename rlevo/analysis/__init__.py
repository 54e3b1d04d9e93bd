"""From stored results to statistics, verdicts, figures and the report. See docs/report.md."""
