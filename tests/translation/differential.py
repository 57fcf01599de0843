#!/usr/bin/env python3
"""Runs generated OpenCL C through the translation to CUDA and on OpenCL drivers, and compares the results.

usage: differential.py generate PROBES.json    needs clang-22, which tells the valid calls and their types
       differential.py compare PROBES.json CANDIDATE REFERENCE... [--stride N] [--family NAME...]

A runner is a device, such as cuda:0 or opencl:0, or `host`: the translated code, built for the CPU by g++. An element
passes if any reference agrees with it, within twice the error that OpenCL allows one implementation.
"""
import argparse
import collections
import concurrent.futures
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from driver_defects import find_defects
from language_probes import VARIABLE_MACROS, list_language_probes
from operands import DTYPES, INTEGERS, get_values, split_type
from probes import is_castable, list_probes
from runners import CompileError, make_runner

CHUNK_LANES = 400


def list_all_probes():
    return [*list_language_probes(), *list_probes()]


def find_result_types(probes):
    """Clang's type for each expression, or None if it is not valid OpenCL C. It names the type in an error."""
    text = "struct Result { int unused; };\n"
    for index, probe in enumerate(probes):
        declarations = "".join(f"{type_name} {name};" for name, type_name in probe.operands.items())
        body = f"{probe.definitions}\nkernel void probe@(global uchar* slot, int lane) {{ {declarations}\n"
        body += f"{probe.statements} struct Result result@ = ({probe.expression}); }}\n"
        text += f'#line 1 "probe{index}"\n' + body.replace("@", f"_{index}")
    log = subprocess.run(["clang-22", "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", "-ferror-limit=0", "-w",
                          "-fno-caret-diagnostics", "-fshow-overloads=best", "-fno-spell-checking", "-",
                          *(f"-D{name}={value}" for name, value in VARIABLE_MACROS.items())],
                         input="#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + text, text=True,
                         capture_output=True).stderr
    errors = collections.defaultdict(list)
    for index, message in re.findall(r"^probe(\d+):\d+:\d+: error: (.*)", log, re.MULTILINE):
        errors[int(index)].append(message)
    return [parse_type(errors[index]) for index in range(len(probes))]


def parse_type(errors):
    named = len(errors) == 1 and re.search(r"struct Result' with an expression of incompatible type (.*)", errors[0])
    if not named:
        return None
    spelling = re.sub(r"\b(const|volatile|__\w+) ", "", named[1]).replace("unsigned ", "u")
    vector = re.search(r"vector of (\d+) '(\w+)'", spelling)
    element = vector[2] if vector else re.findall(r"'(\w+)'", spelling)[-1]
    return {"bool": "uchar"}.get(element, element) + (vector[1] if vector else "")


def load_probes(path):
    probes = list_all_probes()
    for probe, result in zip(probes, json.loads(Path(path).read_text()), strict=True):
        probe.result = result
    return [probe for probe in probes if probe.result]


def sample_probes(probes, stride):
    """One in `stride` of each family, in a seeded order, and at least one; but every probe of a construct."""
    families = collections.defaultdict(list)
    for probe in probes:
        families[probe.family].append(probe)
    random = np.random.default_rng(3)
    strides = {"construct": 1, "local": min(stride, 4)}
    return [members[index] for family, members in families.items()
            for index in sorted(random.permutation(len(members))[::strides.get(family, stride)])]


def find_agreement(probe, actual, expected):
    """Whether each element agrees, and whether OpenCL defines it."""
    operands = [get_values(*operand) for operand in probe.operands.items()]
    element = split_type(probe.result)[0]
    is_defined = np.ones(actual.shape, bool)
    if probe.converts_operands:
        for x in operands if element in INTEGERS else []:
            is_defined &= is_castable(x).all(axis=1, keepdims=True)
        # A bool that stands for a vector is -1; where the domain matters, such elements are left out.
        for x, type_name in zip(operands, probe.operands.values()):
            if type_name == "bool" and probe.is_defined and max(other.shape[1] for other in operands) > 1:
                is_defined &= x == 0
        operands = [x.astype(DTYPES[element]) for x in operands]
    if element not in INTEGERS and probe.converts_operands:
        operands = [x.astype("f8") for x in operands]
    if probe.is_defined:
        is_defined &= probe.is_defined(*operands)
    if actual.dtype.kind != "f":
        return actual == expected, is_defined
    magnitude = np.minimum(abs(expected), np.finfo(actual.dtype).max / 2).astype("f8")
    if probe.scale:
        magnitude = np.maximum(magnitude, probe.scale(*operands))
    tolerance = 2 * probe.ulps * np.spacing(magnitude.astype(actual.dtype)).astype("f8")
    is_close = (actual == expected) | (abs(actual.astype("f8") - expected) <= tolerance)
    if probe.keeps_zero_sign:
        is_close &= (actual != 0) | (expected != 0) | (np.signbit(actual) == np.signbit(expected))
    return is_close | (np.isnan(actual) & np.isnan(expected)), is_defined


def run_accepted(runner, probes):
    """Each probe's results, or the compiler's message if it rejects that probe."""
    results = {}
    remaining = dict(enumerate(probes))
    while remaining:
        try:
            return results | dict(zip(remaining, runner.run(list(remaining.values()))))
        except CompileError as error:
            indices = list(remaining)
            rejected = {indices[index]: message for index, message in error.messages.items()}
            if not rejected and len(indices) > 1:  # it crashed, or named no probe
                halves = indices[:len(indices) // 2], indices[len(indices) // 2:]
                return results | {half[index]: result for half in halves for index, result in
                                  run_accepted(runner, [probes[index] for index in half]).items()}
            results |= rejected or {indices[0]: str(error)}
            remaining = {index: probe for index, probe in remaining.items() if index not in results}
    return results


def judge(probe, actual, references):
    """The outcome's kind, and what to print about it. Each reference is a driver's name and its results."""
    if isinstance(actual, str):
        return "refused", actual
    references = [(driver, result) for driver, result in references if not isinstance(result, str)]
    if not references:
        return "skipped", "no reference compiles it"
    with np.errstate(all="ignore"):
        agreements = [find_agreement(probe, actual, expected) for _, expected in references]
        is_unreliable = np.all([find_defects(driver, probe, expected) for driver, expected in references], axis=0)
    is_defined = agreements[0][1] & ~is_unreliable
    wrong = np.argwhere(is_defined & ~np.any([agrees for agrees, _ in agreements], axis=0))
    if not len(wrong):
        return ("passed", "") if is_defined.any() else ("skipped", "no reference is reliable on its operands")
    item, lane = wrong[0]
    operands = ", ".join(str(get_values(*operand)[item].tolist()) for operand in probe.operands.items())
    return "failed", (f"{len(wrong)} elements differ; for {operands}, lane {lane}: "
                      f"actual {actual[item, lane].item()!r}, "
                      f"expected {[expected[item, lane].item() for _, expected in references]}")


def compare_chunk(probes, candidate, references):
    """Later references run only the probes that the earlier ones left unconfirmed."""
    actual, expected = run_accepted(make_runner(candidate), probes), [[] for _ in probes]
    outcomes = [judge(probe, actual[index], []) for index, probe in enumerate(probes)]
    for reference in map(make_runner, references):
        pending = [index for index, (kind, _) in enumerate(outcomes)
                   if kind in ("skipped", "failed") and reference.supports(probes[index])]
        for position, result in run_accepted(reference, [probes[index] for index in pending]).items():
            index = pending[position]
            expected[index].append((reference.driver, result))
            outcomes[index] = judge(probes[index], actual[index], expected[index])
    return [(kind, f"{probe.describe()} -> {probe.result}: {detail}")
            for probe, (kind, detail) in zip(probes, outcomes)]


def split_into_chunks(probes):
    """A construct has a program to itself if it declares a member that is also the name of a swizzle."""
    chunks = []
    for _, group in itertools.groupby(probes, lambda probe: (
            bool(probe.definitions) or "barrier" in probe.statements, "lo, hi" in probe.definitions)):
        chunks.append([])
        lane_count = 0
        for probe in group:
            if lane_count > CHUNK_LANES:
                chunks.append([])
                lane_count = 0
            chunks[-1].append(probe)
            lane_count += max(2, split_type(probe.result)[1]) * (4 if probe.definitions else 1)
    return chunks


def compare(probes, candidate, references, job_count):
    """Yields the kind and description of each probe's outcome."""
    chunks = split_into_chunks(probes)
    with concurrent.futures.ThreadPoolExecutor(job_count) as pool:
        for outcomes in pool.map(lambda chunk: compare_chunk(chunk, candidate, references), chunks):
            yield from outcomes


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("command", choices=["generate", "compare"])
    parser.add_argument("probes")
    parser.add_argument("runners", nargs="*")
    parser.add_argument("--stride", type=int, default=1)
    parser.add_argument("--family", nargs="+")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.command == "generate":
        Path(options.probes).write_text(json.dumps(find_result_types(list_all_probes())))
        return 0
    probes = [probe for probe in load_probes(options.probes) if probe.family in (options.family or [probe.family])]
    counts = collections.Counter()
    for kind, description in compare(sample_probes(probes, options.stride), options.runners[0], options.runners[1:],
                                     options.jobs):
        counts[kind] += 1
        if kind != "passed":
            print(f"{kind}: {description}", flush=True)
    print(f"{counts['passed']} passed, {counts['failed'] + counts['refused']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] or counts["refused"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
