"""Cell-type trees beside RAxML and IQ-TREE, on simulated matrices of 100,000 columns."""

import gzip
import os
import re
import shutil
import subprocess
import tempfile
import time
from functools import partial
from math import comb
from pathlib import Path
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

import lineagraph
from benchmarks import many_samples
from benchmarks.harness import best_seconds, report, run_lineagraph, run_process
from benchmarks.many_samples import write_phylip
from lineagraph.analytics.simulation.peaks import evolve, grouped_tree
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.analytics.trees.quartets import likeliest_quartets
from lineagraph.analytics.trees.starts import model_of_some
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.support import bootstrap_support
from lineagraph.loaders.peaks.matrices import read_matrix
from lineagraph.workflows.parallel import map_tasks

PROJECT = Path(__file__).resolve().parents[1]
EASY37 = PROJECT.parent / "shared" / "data" / "quartets" / "easy37.phy.gz"
COLUMNS = 100_000
PEER_QUARTETS = 40


def main(scratch: Path, large: bool) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        (many_samples.main if large else usual)(Path(name))


def usual(folder):
    if EASY37.exists():
        (folder / "37.phy").write_bytes(gzip.decompress(EASY37.read_bytes()))
    else:
        print("easy37 is not in ../shared/data, so a simulated matrix of its size stands in.")
    graph = load(folder, 37, 71)
    states = read_matrix(folder / "37.phy").states
    model = infer_tree(states, as_published=True).fit.model  # this also compiles the kernels
    beside_raxml(folder, states, model)

    small = analyze(graph, 37)
    report("whole command, 37 samples, MLQA", small.seconds, "s", note=f"{small.gigabytes:.1f} GB")
    support_cost(graph, 37, small)
    for method in ("mlqa", "iqa"):
        used = analyze(graph, 71, "--method", method)
        report(f"whole command, 71 samples, {method.upper()}", used.seconds, "s")
        report("  its memory", used.gigabytes, "GB")
        support_cost(graph, 71, used)
    beside_iqtree(folder, graph)

    quartets = partial(likeliest_quartets, states, model, induced=False, weighted=True, spread=map_tasks)
    report("quartets of 37 samples, two threads over one", two_threads_over_one(quartets), "x")
    whole = partial(infer_tree, states, threads=map_tasks, blocks=map_tasks)
    report("  with the model fit, QFM, branch lengths and support", two_threads_over_one(whole), "x")


def support_cost(graph, samples, used):
    """The whole command's time, over what is left of it without the bootstrap."""
    states = read_matrix(graph.parent / f"{samples}.phy").states
    found = infer_tree(states, "nj")
    with threadpool_limits(1):
        seconds = best_seconds(partial(bootstrap_support, states, found.tree, model_of_some(states), map_tasks))
    report("  its time over that without support", used.seconds / (used.seconds - seconds), "x")


def beside_raxml(folder, states, model):
    ours = {}
    for method in ("MLQA", "IQA"):
        judge = partial(likeliest_quartets, model=model, induced=method == "IQA", weighted=False)
        judge(states[:4])
        with threadpool_limits(1):
            start = time.process_time()
            judge(states)
            ours[method] = (time.process_time() - start) / comb(len(states), 4)
        report(f"{method}, CPU time per quartet", 1e6 * ours[method], "us")
    if not shutil.which("raxmlHPC"):
        print("raxmlHPC is not installed (Debian: raxml), so the ratios to it are NOT MEASURED.")
        return
    for method, peer, measure in (("MLQA", "-f q", raxml_mlqa), ("IQA", "-N 5", raxml_iqa)):
        cpu, wall = measure(folder, states)
        # Debian's RAxML always spins two threads, so its wall time is shown too.
        note = f"RAxML: {1000 * cpu:.0f} ms of CPU, {1000 * wall:.0f} ms of wall time ({wall / ours[method]:,.0f} x)"
        report(f"{method} quartets per CPU second, over RAxML {peer}", cpu / ours[method], "x", note=note)


def raxml(folder, matrix, name, *options):
    command = ["raxmlHPC", "-T", 2, "-m", "BINGAMMA", "-p", 1, "-s", matrix, "-n", name, *options]
    return run_process(*command, cwd=folder, stderr=subprocess.DEVNULL)


def raxml_mlqa(folder, _states):
    """CPU and wall seconds per quartet, without the fit of the model that comes first."""
    used = raxml(folder, "37.phy", "mlqa", "-f", "q", "-N", PEER_QUARTETS)
    seconds = float(re.search(r"Pure quartet computation time: ([\d.]+)", (folder / "RAxML_info.mlqa").read_text())[1])
    wall = seconds / ((folder / "RAxML_quartets.mlqa").read_text().count("|") / 3)
    return wall * used.cpu_seconds / used.seconds, wall


def raxml_iqa(folder, states):
    """CPU and wall seconds per quartet, each in a process of its own, as the authors ran it."""
    rng, runs = np.random.default_rng(0), []
    for number in range(PEER_QUARTETS):
        write_phylip(folder / "four.phy", rng.choice(states, 4, replace=False))
        runs.append(raxml(folder, "four.phy", f"iqa{number}", "-N", 5))
    return np.mean([(used.cpu_seconds, used.seconds) for used in runs], axis=0)


def beside_iqtree(folder, graph):
    ours = analyze(graph, 37, "--method", "ml", "--as-published")
    report("whole command, 37 samples, whole-tree ML", ours.seconds, "s")
    if not shutil.which("iqtree2"):
        print("iqtree2 is not installed (Debian: iqtree), so the ratio to it is NOT MEASURED.")
        return
    options = ["-st", "BIN", "-m", "GTR2+F+G4", "-fast", "-seed", 1, "-T", min(os.cpu_count(), 2)]
    peer = run_process("iqtree2", "-s", "37.phy", *options, cwd=folder)
    theirs = re.search(r"Log-likelihood of the tree: (\S+)", (folder / "37.phy.iqtree").read_text())[1]
    with lineagraph.open(graph) as opened:
        note = f"log-likelihood {opened.trees()['log_likelihood'].iloc[0]:.2f}, IQ-TREE's {float(theirs):.2f}"
    report("  its speed over iqtree2 -fast", peer.seconds / ours.seconds, "x", note=note)


def two_threads_over_one(action):
    seconds = []
    for threads in "12":
        with patch.dict(os.environ, LINEAGRAPH_THREADS=threads), threadpool_limits(1):
            seconds.append(best_seconds(action))
    return seconds[0] / seconds[1]


def analyze(graph, samples, *options):
    return run_lineagraph(graph, "analyze", "tree", "--mark", samples, *options, stderr=subprocess.DEVNULL)


def load(folder, *sizes):
    """A graph with a matrix of each size, named by its number of samples."""
    with lineagraph.open(folder / "trees.db") as graph:
        for samples in sizes:
            if not (path := folder / f"{samples}.phy").exists():
                write_phylip(path, simulated(samples))
            graph.load_matrix(path)
    return folder / "trees.db"


def simulated(samples):
    """Without all-zero columns, as an overlap matrix is."""
    rng = np.random.default_rng(samples)
    states = evolve(grouped_tree([samples], rng), Model(0.3, 0.8), 2 * COLUMNS, rng)
    return states[:, states.any(axis=0)][:, :COLUMNS]
