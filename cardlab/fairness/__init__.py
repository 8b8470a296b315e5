"""Is a shuffle fair? Audits by experiment, and exact odds by enumeration."""

from cardlab.fairness.audits import audit, audit_deals, audit_orders
from cardlab.fairness.batched import many_orders
from cardlab.fairness.comparison import Comparison, assert_fair, compare
from cardlab.fairness.exact import Odds, exact_odds
from cardlab.fairness.formulas import naive_swap_chances, riffle_distance
from cardlab.fairness.report import Report
from cardlab.records import Orders, read_deals, read_orders

__all__ = [
    "Comparison",
    "Odds",
    "Orders",
    "Report",
    "assert_fair",
    "audit",
    "audit_deals",
    "audit_orders",
    "compare",
    "exact_odds",
    "many_orders",
    "naive_swap_chances",
    "read_deals",
    "read_orders",
    "riffle_distance",
]
