"""The lessons' buttons. Each widget owns its state, so a cell can be run again at any time."""

from cardlab.widgets.comparing import FairnessPanel
from cardlab.widgets.crop import CropSlider
from cardlab.widgets.estimate import RunningEstimate
from cardlab.widgets.landlord import DouDizhuTable
from cardlab.widgets.lineup import Lineup
from cardlab.widgets.plain import HiddenAnswer, show_source
from cardlab.widgets.stepping import StepThrough
from cardlab.widgets.table import TwentyFourTable

__all__ = [
    "CropSlider",
    "DouDizhuTable",
    "FairnessPanel",
    "HiddenAnswer",
    "Lineup",
    "RunningEstimate",
    "StepThrough",
    "TwentyFourTable",
    "show_source",
]
