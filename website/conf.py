"""The site's configuration, for Sphinx. docs/site.md says how to build and publish it."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))  # for course_pages.py

project = html_title = "cardlab"
extensions = ["myst_nb", "sphinx.ext.autodoc", "course_pages"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "notebooks/*", "docs/*.md", "website/api.rst"]
exclude_patterns = [".*", "build"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
smartquotes = False  # it would turn the -- of an option into a dash
mathjax4_config = {"output": {"displayOverflow": "scale"}}  # to fit a phone

default_role = "literal"  # docstrings write `code` as Markdown does
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_typehints = "none"  # written out, numpy's ArrayLike alone takes five lines

html_theme = "sphinx_book_theme"
html_theme_options = {
    "show_toc_level": 2,
    "navbar_persistent": [],  # or the theme adds a second header, and a phone's menu does not open
    "footer_content_items": [],
    "back_to_top_button": False,  # on a phone it covers the text
    "use_download_button": False,
}
html_static_path = ["static"]
html_css_files = ["course.css"]
html_copy_source = False
html_search_scorer = str(Path(__file__).with_name("search.js"))
html_show_search_summary = False  # an extract could give away a folded answer
