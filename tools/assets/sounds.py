"""Short synthesised sounds, and WAV files of them."""

import io
import math
import struct
import wave
from collections.abc import Callable
from itertools import zip_longest

from canvas import noise

RATE = 22050

Samples = list[float]
Voice = Callable[[float], float]  # From the cycles so far to a sample.


def bell(cycles: float) -> float:
    return 0.75 * math.sin(cycles * math.tau) + 0.25 * math.sin(3 * cycles * math.tau)


def reed(cycles: float) -> float:
    return sum(math.sin(n * cycles * math.tau) / n for n in (1, 3, 5, 7)) * 0.8


def hiss(cycles: float) -> float:
    return 2 * noise(int(cycles)) - 1


def slide(voice: Voice, start: float, end: float, seconds: float) -> Samples:
    """Glides between two frequencies. It fades in and out, so that it doesn't click."""
    count = round(seconds * RATE)
    samples, cycles = [], 0.0
    for number in range(count):
        share = number / count
        cycles += start * math.pow(end / start, share) / RATE
        samples.append(voice(cycles) * min(1, number / 60) * (1 - share) ** 2)
    return samples


def together(*parts: Samples) -> Samples:
    return [sum(samples) for samples in zip_longest(*parts, fillvalue=0.0)]


def tune(voice: Voice, notes: list[int], beat: float, ring: float) -> Samples:
    """Notes are semitones above the C over middle C."""
    parts = []
    for number, note in enumerate(notes):
        pitch = 523.25 * math.pow(2, note / 12)
        parts.append([0.0] * round(number * beat * RATE) + slide(voice, pitch, pitch, ring))
    return together(*parts)


def hum(partials: dict[int, float], seconds: float) -> Samples:
    """Frequencies with their levels. It loops with no click if each has whole cycles in it."""
    return [
        sum(level * math.sin(pitch * number / RATE * math.tau) for pitch, level in partials.items())
        for number in range(round(seconds * RATE))
    ]


def wav(samples: Samples) -> bytes:
    gain = 12000 / max(abs(sample) for sample in samples)
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(RATE)
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(s * gain) for s in samples)))
    return data.getvalue()


def sounds() -> dict[str, Samples]:
    return {
        "jump": slide(bell, 280, 900, 0.16),
        "coin": tune(bell, [12, 19], 0.05, 0.2),
        "stomp": together(slide(bell, 420, 90, 0.16), slide(hiss, 2500, 600, 0.06)),
        "hurt": together(slide(reed, 520, 110, 0.32), slide(hiss, 4000, 900, 0.12)),
        "cannon": together(slide(hiss, 1600, 150, 0.3), slide(bell, 130, 40, 0.25)),
        "splash": together(slide(hiss, 2000, 9000, 0.4), slide(bell, 160, 500, 0.14)),
        "warp": tune(bell, [0, 6, 4, 10, 8, 14, 12, 18], 0.03, 0.1),
        "checkpoint": tune(bell, [0, 7, 12, 16], 0.08, 0.3),
        "pause": tune(reed, [7, 2], 0.07, 0.1),
        "portal": hum({196: 1, 198: 0.8, 294: 0.5, 298: 0.4, 784: 0.12, 790: 0.12}, 0.5),
        "rotor": hum({80: 1, 90: 0.7, 160: 0.5, 170: 0.4, 330: 0.2, 340: 0.2, 610: 0.06}, 0.1),
        "fanfare": together(
            tune(reed, [0, 4, 7, 9, 7, 9, 12], 0.11, 0.4), tune(bell, [-12, -7, -5, -12], 0.22, 0.5)
        ),
    }


def swarm_sounds() -> dict[str, Samples]:
    return {
        "shot": slide(reed, 1400, 350, 0.07),
        "pop": together(slide(hiss, 5000, 1200, 0.06), slide(bell, 300, 120, 0.05)),
        "bite": together(slide(reed, 240, 60, 0.25), slide(hiss, 2500, 400, 0.15)),
        "blast": together(slide(hiss, 2200, 90, 0.55), slide(bell, 110, 30, 0.45)),
        "pickup": tune(bell, [2, 9, 14], 0.04, 0.14),
        "heal": tune(bell, [-3, 2, 5, 9], 0.06, 0.2),
        "wave": tune(reed, [-10, -3, -10, -3], 0.1, 0.16),
        "beacon": hum({587: 1, 592: 1, 880: 0.3, 885: 0.3}, 0.2),
    }


def quest_sounds() -> dict[str, Samples]:
    shared = sounds()
    return {name: shared[name] for name in ("hurt", "fanfare")} | {
        "swing": slide(hiss, 3000, 11000, 0.13),
        "hit": together(slide(reed, 330, 90, 0.11), slide(hiss, 5000, 900, 0.07)),
        "puff": together(slide(hiss, 3500, 300, 0.25), slide(bell, 500, 120, 0.18)),
        "growl": together(slide(reed, 70, 150, 0.45), slide(hiss, 300, 900, 0.4)),
        "found": tune(bell, [5, 9, 12, 17], 0.07, 0.3),
        "heal": tune(bell, [0, 5, 9, 12, 17], 0.05, 0.2),
        "gate": together(slide(hiss, 500, 160, 0.6), tune(reed, [-24, -19], 0.09, 0.1)),
        "blip": slide(bell, 620, 580, 0.04),
        "choose": tune(bell, [5, 12], 0.05, 0.12),
        "blaze": together(slide(hiss, 400, 5000, 1.1), slide(bell, 70, 210, 0.9)),
    }
