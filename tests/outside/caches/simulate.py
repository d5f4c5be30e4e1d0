"""Reads cases as JSON, and prints what pycachesim counts for each cache of each."""

import json
import sys

from cachesim import Cache, CacheSimulator, MainMemory

answers = []
for case in json.load(sys.stdin):
    caches: list[Cache] = []
    for keys in reversed(case["caches"]):
        beyond = caches[0] if caches else None
        caches.insert(0, Cache(name="cache", load_from=beyond, store_to=beyond, **keys))
    memory = MainMemory()
    memory.load_to(caches[-1])
    memory.store_from(caches[-1])
    simulator = CacheSimulator(caches[0], memory)
    for address, is_store in case["trace"]:
        (simulator.store if is_store else simulator.load)(address, length=4)
    answers.append([cache.stats() for cache in caches])
json.dump(answers, sys.stdout)
