"""Which published model reads text, and where its files are."""

from pathlib import Path

from fieldrank.models.errors import ModelError

MODEL = "FacebookAI/roberta-base"
REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
WIDTH = 768


def model_file(name: str) -> Path:
    """A file of the pinned revision, downloaded into Hugging Face's cache unless it is there."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's documented layout. Asking the client for it would import its HTTP library, for 0.3 s.
    if (
        cached := Path(HF_HUB_CACHE, f"models--{MODEL.replace('/', '--')}", "snapshots", REVISION, name)
    ).is_file():
        return cached
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(MODEL, name, revision=REVISION))
    # The hub's client raises errors of several unrelated families, its HTTP library's among them.
    except Exception as error:
        raise ModelError(
            f"Could not download {name} of {MODEL} (500 MB in all): {error}\n"
            "Check the connection to Hugging Face and the free disk space. "
            "Only gcnpim, gtnpim and the reading of citations need this model."
        ) from error
