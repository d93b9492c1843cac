"""MkDocs hooks: `spec/` and the source files join the site, and mathematics becomes MathML.

Pages link to one another by their paths in the repository, so that they also read well there.
"""

import html
import posixpath
import re
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from mkdocs.structure.files import File, Files, InclusionLevel

ROOT = Path(__file__).parents[1]
LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")
MATH = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)


def site_path(path: str) -> str:
    """Where a file of the repository stands in the site."""
    if path == "README.md":
        return "index.md"
    return f"source/{path}.md" if path.endswith(".py") else path.removeprefix("docs/")


def repository_path(page: str) -> str:
    if page == "index.md":
        return "README.md"
    return page if page.startswith("spec/") else f"docs/{page}"


def on_config(config: Any) -> None:
    pages = sorted(page.name for page in (ROOT / "spec").glob("*.md") if page.name != "index.md")
    parts = {
        title: [f"spec/{name}" for name in pages if name.startswith(prefix)]
        for title, prefix in (("The paper", "paper-"), ("The lecture", "slides-"))
    }
    others = [f"spec/{name}" for name in pages if not name.startswith(("paper-", "slides-"))]
    sections = [
        {title: listed} for title, listed in {**parts, "Errata and additions": others}.items()
    ]
    config.nav.append({"Specification": ["spec/index.md", *sections]})


def on_files(files: Files, config: Any) -> None:
    for path in [ROOT / "README.md", *(ROOT / "spec").iterdir()]:
        place = site_path(path.relative_to(ROOT).as_posix())
        files.append(File.generated(config, place, abs_src_path=str(path)))
    for folder in "reference", "properties", "benchmarks":
        for path in (ROOT / folder).rglob("*.py"):
            name = path.relative_to(ROOT).as_posix()
            code = path.read_text("utf-8")
            page = f"---\nsearch:\n  exclude: true\n---\n# `{name}`\n\n````python\n{code}````\n"
            hidden = InclusionLevel.NOT_IN_NAV
            files.append(File.generated(config, site_path(name), content=page, inclusion=hidden))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    here = page.file.src_uri
    if here.startswith("source/"):
        return markdown

    def moved(link: re.Match[str]) -> str:
        target = posixpath.join(posixpath.dirname(repository_path(here)), link[0])
        return posixpath.relpath(
            site_path(posixpath.normpath(target)), posixpath.dirname(here) or "."
        )

    return LINK.sub(moved, markdown)


def on_page_content(content: str, **_: Any) -> str:
    def rendered(formula: re.Match[str]) -> str:
        return convert(
            html.unescape(formula[2]), display="block" if formula[1] == "div" else "inline"
        )

    return MATH.sub(rendered, content)
