"""The hook by which a notebook shows a result."""

import paretomenus


class Displayed:
    """A result does not know how it looks. It asks the package, which loads that on demand."""

    def _repr_html_(self) -> str:
        return paretomenus.as_html(self)
