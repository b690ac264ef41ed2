"""Models as PyTorch modules, to train with a loss of your own and save back for the library.

It needs the package's `torch` extra.
"""

from .._marshal import Path
from .._model import Model
from ._coder import Coder
from ._contrastive import Contrastive
from ._mapper import Mapper
from ._network import Network, unpack

__all__ = ["Coder", "Contrastive", "Mapper", "Network", "load"]

# The other presets are pixel coders.
BY_PRESET: dict[str, type[Network]] = {"mapper": Mapper, "contrastive": Contrastive}


def load(model: Model | Path) -> Network:
    """A copy of a model, or of the one in a file or a checkpoint, in evaluation mode."""
    tensors, metadata = unpack(model if isinstance(model, Model) else Model.load(model))
    network = BY_PRESET.get(metadata["options.model.preset"], Coder)(metadata)
    network.adopt(tensors)
    return network.eval()
