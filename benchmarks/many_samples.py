"""Trees of 200 and 1,000 simulated samples, beside all quartets, IQ-TREE and FastTree. It takes over half an hour."""

import os
import shutil
import subprocess
import time

import numpy as np

import lineagraph
from benchmarks.harness import report, run_lineagraph, run_process
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.inference import infer_tree
from tests.trees.matrices import hard
from tests.trees.twins import newick_sides

SEED = 2718
PATIENCE = 5  # IQ-TREE is stopped once it has taken this many times as long


def main(folder):
    infer_tree(hard(90, 500, np.random.default_rng(0))[1])  # compiles the kernels
    tree, _ = simulate(folder, 200, 100_000)
    pieces, every = analyze(folder, tree), analyze(folder, tree, "--all-quartets")
    report("  speed in pieces over that with all quartets", every.seconds / pieces.seconds, "x")

    tree, states = simulate(folder, 1000, 20_000)
    ours = analyze(folder, tree)
    beside_iqtree(folder, tree, ours)
    beside_fasttree(folder, tree, states, ours)


def simulate(folder, samples, columns):
    tree, states = hard(samples, columns, np.random.default_rng(SEED))
    write_phylip(folder / f"{samples}.phy", states)
    with lineagraph.open(folder / "trees.db") as graph:
        graph.load_matrix(folder / f"{samples}.phy")
    print(f"{samples:,} samples by {columns:,} columns", flush=True)
    return tree, states


def missed(tree, path):
    found = newick_sides(path.read_text(), [f"t{leaf}" for leaf in range(tree.leaves)])
    return f"misses {len(splits(tree.sides) - splits(found))} of {tree.leaves - 3} true splits"


def analyze(folder, tree, *options):
    command = ["analyze", "tree", "--mark", tree.leaves, "--newick", folder / "ours.nwk", *options]
    used = run_lineagraph(folder / "trees.db", *command, stderr=subprocess.DEVNULL)
    note = f"{used.gigabytes:.1f} GB; {missed(tree, folder / 'ours.nwk')}"
    report(" ".join(["  analyze tree", *options]), used.seconds, "s", note=note)
    return used


def beside_iqtree(folder, tree, ours):
    if not shutil.which("iqtree2"):
        print("iqtree2 is not installed (Debian: iqtree), so the ratio to it is NOT MEASURED.")
        return
    options = ["-st", "BIN", "-m", "GTR2+F+G4", "-fast", "-seed", "1", "-T", str(min(os.cpu_count(), 2)), "-quiet"]
    start, command = time.perf_counter(), ["iqtree2", "-s", f"{tree.leaves}.phy", *options]
    try:
        subprocess.run(command, cwd=folder, check=True, timeout=PATIENCE * ours.seconds)
        note = "IQ-TREE " + missed(tree, folder / f"{tree.leaves}.phy.treefile")
    except subprocess.TimeoutExpired:
        note = "at least: IQ-TREE was stopped unfinished"
    report("  its speed over iqtree2 -fast", (time.perf_counter() - start) / ours.seconds, "x", note=note)


def beside_fasttree(folder, tree, states, ours):
    """FastTree has no binary model, so 0 and 1 become A and C. Its default model misses far more splits than GTR."""
    if not shutil.which("FastTree"):
        print("FastTree is not installed (Debian: fasttree), so the comparison with it is NOT MEASURED.")
        return
    letters = np.where(states, ord("C"), ord("A")).astype(np.uint8)
    (folder / "bases.fa").write_text("".join(f">t{at}\n{row.tobytes().decode()}\n" for at, row in enumerate(letters)))
    options = ["-nt", "-gtr", "-nosupport", "-quiet", "-out", "fasttree.nwk"]
    peer = run_process("FastTree", *options, "bases.fa", cwd=folder, stderr=subprocess.DEVNULL)
    note = f"FastTree: {peer.cpu_seconds:,.0f} s on one core; {missed(tree, folder / 'fasttree.nwk')}"
    report("  its speed over FastTree -gtr, by CPU time", peer.cpu_seconds / ours.cpu_seconds, "x", note=note)


def write_phylip(path, states):
    rows = (f"t{leaf} {(row + np.uint8(ord('0'))).tobytes().decode()}\n" for leaf, row in enumerate(states))
    path.write_text(f"{len(states)} {states.shape[1]}\n{''.join(rows)}")
