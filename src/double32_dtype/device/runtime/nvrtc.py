"""Compiles CUDA with NVRTC, which needs no GPU and no driver, and keeps the results on disk."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from cuda.bindings import nvrtc

MOST_FILES = 4096
DIGEST_BYTES = hashlib.sha256().digest_size
# NVRTC 13 has to go, since cuda-bindings loads it in preference to 12.
USE_CUDA_12 = (
    'pip uninstall nvidia-cuda-nvrtc, and then pip install "cuda-bindings<13" '
    "nvidia-cuda-nvrtc-cu12"
)


def version() -> tuple[int, int]:
    _, major, minor = nvrtc.nvrtcVersion()
    return major, minor


def architecture(capability: int) -> str:
    """Returns the architecture to compile for, such as sm_89.

    A GPU that is newer than NVRTC gets PTX, which its driver compiles.
    """
    known = [number for number in nvrtc.nvrtcGetSupportedArchs()[1] if number <= capability]
    if not known:
        raise RuntimeError(
            f"NVRTC {version()[0]} has dropped GPUs of compute capability {capability / 10}: "
            f"{USE_CUDA_12}"
        )
    return f"{'sm' if capability in known else 'compute'}_{max(known)}"


def compiled(source: str, architecture: str) -> bytes:
    """Returns a cubin for an architecture such as sm_89, or PTX for one such as compute_89."""
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    try:
        options = [f"--gpu-architecture={architecture}".encode(), b"-w"]
        (failed,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
        output = "ProgramLog" if failed else "CUBIN" if architecture.startswith("sm") else "PTX"
        data = bytearray(getattr(nvrtc, f"nvrtcGet{output}Size")(program)[1])
        getattr(nvrtc, f"nvrtcGet{output}")(program, data)
    finally:
        nvrtc.nvrtcDestroyProgram(program)
    if failed:
        raise RuntimeError(f"NVRTC failed: {data.decode(errors='replace')}")
    return bytes(data)


def cache_folder() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("DOUBLE32_CACHE") or Path(caches, "double32_dtype"))


def cached(source: str, architecture: str) -> bytes:
    """Compiles through the cache on disk.

    Each file starts with a digest of the rest, since a driver does not check for a corrupt one.
    """
    folder = cache_folder()
    path = (
        folder
        / f"{hashlib.sha256(repr((source, architecture, version())).encode()).hexdigest()}.cuda"
    )
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored[:DIGEST_BYTES] == hashlib.sha256(stored[DIGEST_BYTES:]).digest():
            return stored[DIGEST_BYTES:]
    image = compiled(source, architecture)
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".cuda", delete=False) as file:
            file.write(hashlib.sha256(image).digest() + image)
        os.replace(file.name, path)
        if len(files := list(folder.glob("*.cuda"))) > MOST_FILES:
            for old in sorted(files, key=os.path.getmtime)[: MOST_FILES // 4]:
                old.unlink()
    return image
