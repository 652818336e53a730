"""Spreads work over all cores, with the start method that every platform has."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from cursor_archive.support.errors import WorkerError
from cursor_archive.support.garbage import collect_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")

_POOL_PAYS_FROM = 24
"""Starting the workers takes about as long as this many typical sessions."""
_SECONDS_TO_START_WORKERS = 1.0
_MOST_WORKERS = 32

_work_of_this_process: Callable[[Any], Any]


def map_in_processes(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    items_per_session: float = 1,
    joins_in: bool = False,
) -> Iterator[Result]:
    """Yield `work(item)` in order. `work` is pickled once per process, so it can keep costly state.

    `items_per_session` is how many items take as long as exporting a typical session. A few items are
    worked on in this process, unless they turn out to be slow. With `joins_in` it is one of the workers in
    any case, which spares starting one, and adds a worker's memory to its own.
    """
    workers = _workers_for(int(len(items) / items_per_session))
    done = 0
    while workers < 2 and done < len(items):
        started = time.monotonic()
        result = work(items[done])
        done += 1
        # The first item also pays for imports and rules, so it says little about the rest.
        if done > 1 and time.monotonic() - started > _SECONDS_TO_START_WORKERS:
            workers = min(_cores(), len(items) - done)
        yield result
    if rest := items[done:]:
        chunks = list(_chunks(rest, workers, max(1, int(8 * items_per_session))))
        mapped = _joining_in if joins_in else _in_workers
        for results in mapped(pickle.dumps(partial(_each, work)), chunks, workers):
            yield from results


def _chunks(items: Sequence[Item], workers: int, longest: int) -> Iterator[Sequence[Item]]:
    """They get shorter towards the end, so that all workers finish together."""
    start = 0
    while start < len(items):
        end = start + min(longest, max(1, (len(items) - start) // (workers * 8)))
        yield items[start:end]
        start = end


def _in_workers(work: bytes, chunks: Sequence[object], workers: int) -> Iterator[Any]:
    with _pool(workers, work) as pool:
        yield from pool.map(_run, chunks)


def _joining_in(work: bytes, chunks: Sequence[object], workers: int) -> Iterator[Any]:
    """While it waits for a result, this process takes back the chunks that no worker has begun."""
    others, own_copy, done_here = workers - 1, pickle.loads(work), {}
    # Threads hand the chunks over: Python 3.11's process pool can hang if one of its own is cancelled.
    with ThreadPoolExecutor(2 * others) as senders, _pool(others, work) as pool:
        sent = [senders.submit(lambda one: pool.submit(_run, one).result(), chunk) for chunk in chunks[:-1]]
        sent.append(Future())  # The last is kept back, or a worker could get both of two long ones.
        taken_back = (number for number in range(others, len(sent)) if sent[number].cancel())
        for number, future in enumerate(sent):
            while not future.done() and (taken := next(taken_back, None)) is not None:
                done_here[taken] = own_copy(chunks[taken])
            yield done_here.pop(number) if future.cancelled() else future.result()


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(work, items))


@contextmanager
def alongside(work: Callable[[Sequence[Item]], None], items: Sequence[Item], sessions: int) -> Iterator[None]:
    """Run `work(items)` in another process during the block or, if it is for few `sessions`, after it."""
    if _workers_for(sessions // 4) < 2:
        yield
        work(items)
        return
    with _pool(1, pickle.dumps(work)) as pool:
        done = pool.submit(_run, items)
        yield
        done.result()


def _workers_for(count: int) -> int:
    return min(_cores(), count * 2 // _POOL_PAYS_FROM)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


@contextmanager
def _pool(workers: int, work: bytes) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (work,))
    try:
        yield pool
    except BrokenProcessPool:
        raise WorkerError("a worker process was killed, perhaps for lack of memory; run this again") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: bytes) -> None:
    global _work_of_this_process
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    collect_seldom()
    _work_of_this_process = pickle.loads(work)


def _exit_with_parent() -> None:
    # A worker that outlived a killed export would go on writing without the archive's lock.
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: object) -> Any:
    return _work_of_this_process(item)
