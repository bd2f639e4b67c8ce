"""What to call several models that are shown together."""

import os
from collections.abc import Sequence
from pathlib import Path


def short_names(folders: Sequence[Path]) -> list[str]:
    """The fewest last parts of their paths that tell different folders apart."""
    paths = [Path(os.path.normpath(folder.expanduser().absolute())).parts for folder in folders]
    longest = max(map(len, paths))
    size = next(
        (n for n in range(1, longest) if len({p[-n:] for p in paths}) == len(set(paths))), longest
    )
    return [Path(*parts[-size:]).as_posix() for parts in paths]
