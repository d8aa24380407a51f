"""A study that is ready to run, and how one is loaded from its files."""

from tactful_agent.study.loading import assemble, default_setup, load_study, study_of_host
from tactful_agent.study.study import Condition, Study

__all__ = ["Condition", "Study", "assemble", "default_setup", "load_study", "study_of_host"]
