"""Pictures of cards, shuffles, trees and deals. Each shows in a notebook, and can be saved."""

from cardlab.pictures.bias import heat_maps, show_report
from cardlab.pictures.calls import show_calls
from cardlab.pictures.cards import card_pixels, show_cards, show_pixels, sprite_sheet
from cardlab.pictures.charts import bar_chart, histogram, interval_chart, line_chart
from cardlab.pictures.deal import deal_animation, deal_movie, empty_table, show_trails
from cardlab.pictures.grid import show_grid
from cardlab.pictures.paths import show_paths
from cardlab.pictures.picture import Picture, movie
from cardlab.pictures.trees import show_trees

__all__ = [
    "Picture",
    "bar_chart",
    "card_pixels",
    "deal_animation",
    "deal_movie",
    "empty_table",
    "heat_maps",
    "histogram",
    "interval_chart",
    "line_chart",
    "movie",
    "show_calls",
    "show_cards",
    "show_grid",
    "show_paths",
    "show_pixels",
    "show_report",
    "show_trails",
    "show_trees",
    "sprite_sheet",
]
