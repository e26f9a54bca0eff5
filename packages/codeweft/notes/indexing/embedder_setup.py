"""Choosing, downloading and loading the user's embedder. A repository cannot choose it."""

import os
import re
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from codeweft.notes.settings import change_settings, data_folder, settings
from codeweft_model.errors import CodeweftError, UsageError

if TYPE_CHECKING:
    from codeweft.notes.indexing.embedder import Embedder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
VARIABLE = "CODEWEFT_EMBEDDER"

_NEEDED = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_MODELS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def chosen_folder() -> Path | None:
    chosen = os.environ.get(VARIABLE) or settings().embedder
    return Path(chosen) if chosen and chosen != "off" else None


def chosen_embedder() -> "Embedder | None":
    folder = chosen_folder()
    return _loaded(folder) if folder else None


def choose(source: str) -> Path:
    """Select the model in a folder, or download one by name. It must load to be selected."""
    _require_extra()
    if os.path.isdir(source):
        folder = Path(source).resolve()
    elif _HUB_NAME.fullmatch(source):
        folder = _downloaded(source)
    else:
        raise UsageError(f"{source} is neither a folder nor a name such as {DEFAULT_MODEL}.")
    _loaded(folder)
    change_settings(embedder=str(folder))
    return folder


def _require_extra() -> None:
    if not all(map(find_spec, _NEEDED)):
        raise CodeweftError('the embedder needs an extra: run pip install ".[embed]" in a clone.')


def _loaded(folder: Path) -> "Embedder":
    _require_extra()
    model = next((folder / name for name in _MODELS if os.path.isfile(folder / name)), None)
    if not (model and os.path.isfile(folder / "tokenizer.json")):
        raise CodeweftError(
            f"{folder} must hold tokenizer.json, and model.onnx or onnx/model.onnx. "
            "`codeweft notes embedder install` downloads a model."
        )
    return _session(folder, model, model.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _session(folder: Path, model: Path, _modified: int) -> "Embedder":
    try:
        from codeweft.notes.indexing.embedder import Embedder

        return Embedder(folder, model)
    except Exception as error:  # these libraries have no common class of errors
        raise CodeweftError(f"the model in {folder} cannot be used: {error!s:.200}") from None


def _downloaded(name: str) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    folder = data_folder() / "models" / name.replace("/", "--")

    def failure_of(file: str) -> Exception | None:
        try:
            hf_hub_download(name, file, local_dir=folder)
        except Exception as error:  # a missing file can look like any other failure
            return error
        return None

    if error := failure_of("tokenizer.json"):
        cause = str(error).strip().partition("\n")[0]
        raise CodeweftError(f"cannot download {name}: {cause:.200} You may give a folder instead.")
    if all(map(failure_of, _MODELS)):
        raise CodeweftError(f"cannot download any of {', '.join(_MODELS)} from {name}.")
    if name != DEFAULT_MODEL:
        failure_of("1_Pooling/config.json")  # most models lack this file
    return folder
