"""Sphinx configuration. The source folder is the repository: `sphinx-build -W -c docs . site`.

Pages are written to read well in the repository too. `for_sphinx` adapts their few conventions.
"""

import re
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert

from paretomenus.statements.spec import entries

project = "paretomenus"
author = copyright = "The paretomenus contributors"
root_doc = "docs/contents"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**.md", "spec/*.md"]

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.viewcode",
    "sphinx_click",
]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "literal"
autodoc_default_options = {"members": True, "member-order": "bysource"}
python_use_unqualified_type_names = True

html_theme = "furo"
html_title = project
html_math_renderer = "mathml"
html_copy_source = False
html_extra_path = ["index.html"]

LINK = re.compile(r"\]\([^)#\s]*#([^)]+)\)")
ANCHOR = re.compile(r'^<a id="([^"]+)"></a>\n', re.MULTILINE)
TITLED_BLOCK = re.compile(r'^```(\w+) title="(.+)"$', re.MULTILINE)


def for_sphinx(app: Any, page: str, source: list[str]) -> None:
    """Statements' anchors become labels, and a block's title becomes its caption."""
    text = ANCHOR.sub(r"(\1)=", source[0])
    text = LINK.sub(lambda link: f"](#{link[1]})" if link[1] in entries() else link[0], text)
    source[0] = TITLED_BLOCK.sub(r"```{code-block} \1\n:caption: \2\n", text).replace(
        "} csv", "} text"
    )


def as_mathml(writer: Any, formula: nodes.Element) -> None:
    """Mathematics is rendered here, so that the site needs no network."""
    display = "block" if isinstance(formula, nodes.math_block) else "inline"
    writer.body.append(convert(formula.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (as_mathml, None), (as_mathml, None))
    app.connect("source-read", for_sphinx)
