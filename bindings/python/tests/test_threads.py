"""Ctrl-C, cancelling, and handles that several threads use."""

import ctypes
import gc
import itertools
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cogmap
import numpy as np
import pytest
from numpy.testing import assert_array_equal

ENDLESS = 10**9


def interrupt(call):
    """Press Ctrl-C early in a long call, and give the CPU time for which it went on."""
    pressed = []

    def press():
        pressed.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, press)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    return time.process_time() - pressed[0]


def endless_analyzer(model, walk, **options):
    return cogmap.Analyzer(model.encode(walk), walk, decoder_epochs=10**6, **options)


def test_ctrl_c_stops_training_which_can_be_saved_and_resumed(walk, tmp_path):
    trainer = cogmap.Trainer(cogmap.Model(size=32, width=8), walk, frames=ENDLESS)
    assert interrupt(trainer.run) < 1
    trainer.save(tmp_path / "checkpoint")
    trainer.model.save(tmp_path / "model")
    resumed = cogmap.Trainer.load(tmp_path / "checkpoint", walk)
    trainer.step()
    resumed.step()
    assert resumed.progress == trainer.progress
    assert_array_equal(resumed.model.encode(walk), trainer.model.encode(walk))


def test_ctrl_c_stops_one_long_call_and_leaves_its_handle_usable(model, walk):
    analyzer = endless_analyzer(model, walk)
    before = analyzer.linear_decoding().mean_error
    assert interrupt(analyzer.neural_decoding) < 1
    assert analyzer.linear_decoding().mean_error == before


def test_ctrl_c_stops_a_fit_and_a_map(walk):
    samples = cogmap.System("linear").sample(5000, 100)
    ddc = cogmap.DDC(samples=4_000_000, observation_units=64)
    assert interrupt(lambda: ddc.fit(samples.states, samples.observations)) < 1
    assert interrupt(lambda: cogmap.Map(walk, frames=ENDLESS, width=8, places=64)) < 1


def test_ctrl_c_in_a_tight_loop_of_steps_is_still_a_keyboard_interrupt(ddc):
    belief = ddc.filter()
    interrupt(lambda: any(map(belief.step, itertools.repeat(np.zeros(1)))))
    assert np.isfinite(belief.mean()).all()


def test_ctrl_c_spares_another_thread_on_the_same_handle(model, walk):
    context = cogmap.Context(threads=2)
    analyzer = endless_analyzer(model, walk, context=context)
    with ThreadPoolExecutor() as pool:
        other = pool.submit(analyzer.neural_decoding)
        try:
            interrupt(analyzer.neural_decoding)
            with pytest.raises(TimeoutError):
                other.result(timeout=0.2)
        finally:
            context.cancel()
        assert isinstance(other.exception(), cogmap.CancelledError)


def test_a_signal_handler_that_returns_disturbs_nothing(model, walk):
    analyzer, handled = cogmap.Analyzer(model.encode(walk), walk, decoder_epochs=50), []
    expected = analyzer.neural_decoding().mean_error
    previous = signal.signal(signal.SIGINT, lambda *_: handled.append(model.encode(walk)))
    try:
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        while not handled:
            assert analyzer.neural_decoding().mean_error == expected
    finally:
        signal.signal(signal.SIGINT, previous)
    assert_array_equal(handled[0], model.encode(walk))


def test_a_cancelled_context_stops_stepped_work_until_resumed(walk):
    context = cogmap.Context(threads=1)
    trainer = cogmap.Trainer(cogmap.Model(size=32, width=8, context=context), walk, frames=100)
    context.cancel()
    with pytest.raises(cogmap.CancelledError):
        trainer.run(progress=False)
    context.resume()
    trainer.run(progress=False)
    assert trainer.done


def test_handles_may_be_closed_during_another_threads_call(forest, model):
    walk, own = forest.walk(frames=1000, size=32), cogmap.Model.from_bytes(model.to_bytes())
    expected, finished_once = model.encode(walk), threading.Event()

    def encode_until_closed():
        with pytest.raises(cogmap.ArgumentError, match="closed"):
            while True:
                assert_array_equal(own.encode(walk), expected)
                finished_once.set()

    with ThreadPoolExecutor() as pool:
        encoding = pool.submit(encode_until_closed)
        finished_once.wait(60)
        time.sleep(0.005)
        own.close()
        walk.close()
        encoding.result()


def test_threads_that_share_a_trainer_or_a_filter_take_turns(walk, ddc):
    def stepped(map_over):
        trainer = cogmap.Trainer(cogmap.Model(size=32, width=8), walk, frames=ENDLESS)
        belief = ddc.filter()
        list(map_over(lambda _: trainer.step(), range(8)))
        list(map_over(belief.step, [0.5] * 2000))
        return trainer.progress, belief.save_state()

    with ThreadPoolExecutor(4) as pool:
        assert stepped(pool.map) == stepped(map)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_parents_may_be_closed_first_and_twice(order):
    context = cogmap.Context(threads=2)
    model = cogmap.Model(size=32, width=8, context=context)
    dataset = cogmap.Dataset(np.full((20, 32, 32, 3), 7, np.uint8), context=context)
    stream, trainer, frames = model.stream(), cogmap.Trainer(model, dataset), dataset.frames
    expected = model.stream().step(frames[0])
    for index in order * 2:
        (context, model, dataset)[index].close()
    gc.collect()
    trainer.step()
    assert_array_equal(stream.step(frames[0]), expected)
    assert (frames == 7).all()


def test_a_handle_is_released_as_soon_as_nothing_holds_it(tmp_path):
    # Not the resident size: malloc may keep what is freed.
    mallinfo = ctypes.CDLL(None).mallinfo2
    fields = [("others", ctypes.c_size_t * 4), ("mapped", ctypes.c_size_t)]
    fields += [("small", ctypes.c_size_t * 2), ("used", ctypes.c_size_t)]
    fields += [("free", ctypes.c_size_t * 2)]
    mallinfo.restype = type("Info", (ctypes.Structure,), {"_fields_": fields})

    def allocated_bytes():
        info = mallinfo()
        return info.mapped + info.used

    frames = np.zeros((4000, 64, 64, 3), np.uint8)
    cogmap.Dataset(frames).save(tmp_path / "walk")
    with cogmap.Dataset.load(tmp_path / "walk") as dataset:
        frame = dataset.frames[3]
    held = allocated_bytes()
    del frame
    assert held - allocated_bytes() > 0.9 * frames.nbytes
