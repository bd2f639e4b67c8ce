"""Pretrained models from the Hugging Face Hub, at pinned revisions, in the user's cache."""

import logging
import shutil
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import DataError
from ifsm.base.notices import notify
from ifsm.data.cache import downloaded


class Published(NamedTuple):
    repository: str
    revision: str
    files: tuple[str, ...]
    megabytes: int

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def cache_name(self) -> str:
        return f"{self.name}-{self.revision[:8]}"


def fetched(model: Published, key: str) -> Path:
    """The model's folder. `key` is the config's key that could name another."""
    return downloaded(model.cache_name, "model", lambda cache: _fetch(model, cache / "model", key))


def _fetch(model: Published, folder: Path, key: str) -> None:
    from huggingface_hub import hf_hub_download

    notify(f"Downloading {model.repository} from Hugging Face ({model.megabytes} MB), once.")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # It logs each retry.
    try:
        for file in model.files:
            hf_hub_download(model.repository, file, revision=model.revision, local_dir=folder)
    except Exception as error:  # The hub's errors share no base class with its HTTP client's.
        raise DataError(
            f"{model.repository} cannot be downloaded from Hugging Face ({type(error).__name__}). "
            f"Check the network, or copy its {' and '.join(model.files)} into a folder and give "
            f'that as --set {key}=FOLDER. To do without it, give --set {key}="".'
        ) from error
    shutil.rmtree(folder / ".cache", ignore_errors=True)
