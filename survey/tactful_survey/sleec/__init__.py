"""SLEEC rules: read a file, veto actions as they come, and audit a trace afterwards."""

from tactful_survey.sleec.guard import Guard
from tactful_survey.sleec.monitor import Step, Violation, audit
from tactful_survey.sleec.parser import load_rules, parse_rules, stored_rules
from tactful_survey.sleec.rules import Ban, RuleBook

__all__ = ["Ban", "Guard", "RuleBook", "Step", "Violation", "audit", "load_rules", "parse_rules", "stored_rules"]
