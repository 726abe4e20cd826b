"""What a file's suffix says that it holds."""

CODE = frozenset({".m", ".py", ".ipynb"})
# Pictures and sound. In a submission they are mostly screenshots, so grading does not read them.
MEDIA = frozenset(".png .jpg .jpeg .bmp .tif .wav".split())
# Whatever code may load.
DATA = MEDIA | frozenset(".txt .csv .tsv .dat .data .mat .npy .npz .json .idx3-ubyte".split())
# Archives that we cannot open. They may hold a student's work, so a person has to hear of them.
UNSUPPORTED_ARCHIVES = frozenset({".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"})
