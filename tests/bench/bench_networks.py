"""Training, encoding and streaming, against PyTorch and ONNX Runtime.

bench_networks.py BUILD [WORD...]

Each side is a process of its own. They take turns, and a row gives medians over the turns, against
whichever peer was fastest: in float32, and in reduced precision, which is set against our int16 at
inference. bf16 runs only where the processor has it.
Words choose the rows whose titles hold one of them.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

TURNS, TURN_SECONDS = 5, 0.6

# Without these, glibc hands PyTorch's activations back to the kernel at every step.
TUNED_ALLOCATOR = {
    "MALLOC_TRIM_THRESHOLD_": str(1 << 35),
    "MALLOC_MMAP_THRESHOLD_": str(1 << 35),
    "MALLOC_MMAP_MAX_": "0",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
HOLDS = ("ONEDNN_MAX_CPU_ISA", "ATEN_CPU_CAPABILITY", "MKL_ENABLE_INSTRUCTIONS")
HELD_TO = {"avx2": ("AVX2", "avx2", "AVX2"), "baseline": ("SSE41", "default", "SSE4_2")}
FLAGS = Path("/proc/cpuinfo").read_text()


@dataclass(frozen=True)
class Row:
    job: str
    title: str
    settings: str
    threads: int = 2
    held_to: str = ""

    @property
    def peers(self) -> list[str]:
        pytorch = ["eager", "compiled"]
        if "bf16" in FLAGS and not self.held_to:
            pytorch += ["eager-bf16", "compiled-bf16"]
        onnx = ["onnxruntime", "onnxruntime-int8"]
        return {"train": pytorch, "encode": pytorch + onnx, "stream": onnx}[self.job]


PAPER, SMALL = "model.preset=paper train.batch=8", "model.preset=small train.batch=16"
UNTUNED = (
    "model.preset=paper model.width=24 camera.size=[48,80] train.batch=3 train.sequence_length=30"
)
ROWS = [
    Row("train", "paper, 8 x 10 frames", PAPER),
    Row("train", "small, 16 x 10 frames", SMALL),
    Row("train", "mapper, 8 x 16 frames", "model.preset=mapper train.batch=8"),
    Row("train", "contrastive, 32 x 4 frames", "model.preset=contrastive train.batch=32"),
    Row("train", "resnet18-unet, 8 x 10 frames", "model.preset=resnet18-unet train.batch=8"),
    Row("train", "width 24, 48 x 80, 3 x 30 frames", UNTUNED),
    Row("train", "small, both held to AVX2", SMALL, held_to="avx2"),
    Row("train", "small, both held to SSE", SMALL, held_to="baseline"),
    Row("encode", "paper", PAPER),
    Row("encode", "small", SMALL),
    Row("encode", "width 24, 48 x 80", UNTUNED),
    Row("stream", "paper, one thread", PAPER, threads=1),
    Row("stream", "small, one thread", SMALL, threads=1),
]


class Side:
    def __init__(self, name: str, command: list[str], environment: dict[str, str]) -> None:
        self.name = name
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment,
            text=True,
        )
        self.rates: list[float] = []
        self.megabytes = 0.0
        for _ in range(2):  # compiling and first touches
            self.take_turn(0.1)
        self.rates.clear()

    def take_turn(self, seconds: float) -> None:
        assert self.process.stdin and self.process.stdout
        print(seconds, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline().split()
        if not answer:
            sys.exit(f"{self.name} failed")
        self.rates.append(float(answer[0]))
        self.megabytes = float(answer[1])
        time.sleep(0.25)  # for its idle threads to stop spinning

    @property
    def rate(self) -> float:
        return median(self.rates)


def sgemm_rate(build: Path) -> float:
    """Operations a second on one core, from the last and largest row of bench_products."""
    table = subprocess.check_output([build / "tests/bench/bench_products"], text=True)
    return 1e9 * float(table.splitlines()[-1].split("|")[2])


def measure(row: Row, build: Path, model: str, sgemm: float) -> str:
    settings = [*row.settings.split(), f"threads={row.threads}"]
    settings.append(f"instruction_set={row.held_to or 'auto'}")
    driver = [str(build / "tests/bench/model_driver"), row.job, model, *settings]
    peer = [
        sys.executable,
        "-W",
        "ignore",
        str(Path(__file__).with_name("model_peer.py")),
        row.job,
        model,
    ]
    environment = TUNED_ALLOCATOR | dict(zip(HOLDS, HELD_TO.get(row.held_to, ()), strict=False))
    ours = Side("libcogmap", driver, {})
    alone = Side("libcogmap on one thread", [*driver, "threads=1"], {}) if row.threads > 1 else None
    rounded = Side("int16", [*driver, "precision=int16"], {}) if row.job != "train" else None
    peers = [Side(engine, [*peer, engine, *settings], environment) for engine in row.peers]
    sides = [side for side in (ours, alone, rounded, *peers) if side]
    for _ in range(TURNS):
        for side in sides:
            side.take_turn(TURN_SECONDS)
    for side in sides:
        side.process.communicate()

    operations = float(subprocess.check_output([*peer, "count", *settings]))
    exact = [side for side in peers if "-" not in side.name]
    best = max(exact, key=lambda side: side.rate)
    reduced = max((s for s in peers if s not in exact), key=lambda side: side.rate, default=None)
    torch_rate = max((side.rate for side in exact if side.name != "onnxruntime"), default=0)
    cells = [
        f"{row.job} {row.title}",
        f"{ours.rate:,.0f}",
        f"{best.rate:,.0f} ({best.name})",
        f"**{ours.rate / best.rate:.2f}**",
        f"{ours.rate / torch_rate:.2f}" if torch_rate else "",
        f"{rounded.rate:,.0f}" if rounded else "",
        f"{reduced.rate:,.0f} ({reduced.name})" if reduced else "",
        f"{(rounded or ours).rate / reduced.rate:.2f}" if reduced else "",
        f"{ours.rate / alone.rate:.2f}" if alone else "",
        f"{100 * ours.rate * operations / (row.threads * sgemm):.0f}",
        f"{ours.megabytes:,.0f}",
        f"{min(side.megabytes for side in peers):,.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def main(build: str, *words: str) -> None:
    os.environ["COGMAP_LIBRARY"] = str(Path(build, "src/libcogmap.so"))  # for the peers' networks
    sgemm = sgemm_rate(Path(build))
    print(
        "| job | frames/s | fastest float32 peer | ratio | ratio to PyTorch "
        "| in int16 | fastest reduced peer | ratio "
        "| 2 threads over 1 | % of sgemm | MB | leanest peer's MB |\n" + "|---" * 12 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            if {"avx2": "avx512f", "baseline": "avx2"}.get(row.held_to, "") not in FLAGS:
                continue  # there is nothing wider to hold it back from
            if not words or any(word in f"{row.job} {row.title}" for word in words):
                print(measure(row, Path(build), f"{folder}/model", sgemm), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
