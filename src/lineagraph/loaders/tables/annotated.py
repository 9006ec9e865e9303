"""AnnData files. Needs the extra `anndata`."""

import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lineagraph.loaders.tables import files
from lineagraph.model.errors import InputError


def read_anndata(path: Path) -> Any:
    try:
        import anndata
    except ImportError:
        raise InputError(path, "needs the anndata package. Run: pip install anndata") from None
    with files.reading(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about repeated names, which the loaders judge
        path.stat()
        try:
            data = anndata.read_h5ad(path)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(path, f"is not an AnnData file ({error}). Write it again with write_h5ad.") from None
        except Exception as error:
            if type(error).__name__ != "IORegistryError":  # which anndata does not export
                raise
            raise InputError(path, "was written by a newer anndata. Upgrade: pip install --upgrade anndata") from None
    if data.X is None or 0 in data.shape:
        raise InputError(path, "has no values in X. Put the matrix there.")
    return data


def unscaled(data: Any) -> Any:
    """The values from before scaling, with `X` and `var_names`: a layer of counts, or else `raw`. None without them."""
    layers = (data.layers[name] for name in data.layers if name and "count" in name.casefold())
    if (counts := next((layer for layer in layers if layer.min() >= 0), None)) is not None:
        return SimpleNamespace(X=counts, var_names=data.var_names)
    return data.raw if data.raw is not None and data.raw.X.min() >= 0 else None
