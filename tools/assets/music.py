"""The games' music, written as notes, and Ogg files of it.

A track is a loop: what rings on past its end is added to its start, so it has no seam.
"""

import math
import subprocess

from sounds import RATE, Samples, Voice, bell, hiss, reed, slide, together, wav

SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
STEPS_A_BAR = 8


def flute(cycles: float) -> float:
    return 0.85 * math.sin(cycles * math.tau) + 0.15 * math.sin(2 * cycles * math.tau)


def triangle(cycles: float) -> float:
    return 4 * abs((cycles + 0.75) % 1 - 0.5) - 1


def saw(cycles: float) -> float:
    return sum(math.sin(n * cycles * math.tau) / n for n in range(1, 7)) * 0.6


def pitch_of(name: str) -> float:
    """The frequency of a note such as A4, F#5 or Bb2."""
    semitone = SEMITONES[name[0]] + name.count("#") - name[1:].count("b")
    return 440 * math.pow(2, (semitone - 9) / 12 + int(name[-1]) - 4)


def note(voice: Voice, pitch: float, seconds: float, decay: float) -> Samples:
    """`decay` is how many times a second it falls to about a third."""
    count = round(seconds * RATE)
    return [
        voice(pitch * number / RATE)
        * math.exp(-decay * number / RATE)
        * min(1, number / 120, (count - number) / 600)
        for number in range(count)
    ]


class Track:
    """A step is half a beat. In a part, '-' holds the note before it, and '.' is a rest."""

    def __init__(self, beats_a_minute: int, bars: int) -> None:
        self.step = round(30 * RATE / beats_a_minute)
        self.steps = bars * STEPS_A_BAR
        self.samples = [0.0] * (self.step * self.steps)

    def add(self, step: int, sound: Samples, level: float) -> None:
        for number, sample in enumerate(sound, step * self.step):
            self.samples[number % len(self.samples)] += sample * level

    def play(self, voice: Voice, part: str, level: float, decay: float, echo: float = 0) -> None:
        """A part that is shorter than the track is repeated."""
        words = part.replace("|", " ").split()
        assert self.steps % len(words) == 0, f"a part of {len(words)} steps doesn't fit"
        words *= self.steps // len(words)
        for step, word in enumerate(words):
            if word in "-.":
                continue
            length = 1
            while words[(step + length) % self.steps] == "-":
                length += 1
            sound = note(voice, pitch_of(word), length * self.step / RATE, decay)
            self.add(step, sound, level)
            self.add(step + 3, sound, level * echo)

    def drum(self, sound: Samples, pattern: str, level: float) -> None:
        for step in range(self.steps):
            if pattern[step % len(pattern)] == "x":
                self.add(step, sound, level)


def over(chords: dict[str, str], progression: str, figure: str) -> str:
    """A part with a bar for each chord. The figure's digits choose among the chord's notes."""
    return " ".join(
        chords[chord].split()[int(mark)] if mark.isdigit() else mark
        for chord in progression.split()
        for mark in figure
    )


KICK = slide(flute, 150, 42, 0.16)
SNARE = together(slide(hiss, 7000, 3000, 0.11), slide(flute, 220, 160, 0.06))
HAT = slide(hiss, 11000, 9000, 0.03)

# The root and the fifth for the bass, then three notes for the accompaniment.
CHORDS = {
    "C": "C3 G2 E4 G4 C5",
    "Dm": "D3 A2 D4 F4 A4",
    "Em": "E3 B2 E4 G4 B4",
    "E": "E2 B2 E4 G#4 B4",
    "F": "F2 C3 F4 A4 C5",
    "G": "G2 D3 D4 G4 B4",
    "Am": "A2 E3 E4 A4 C5",
    "A": "A2 E3 C#4 E4 A4",
    "Bb": "Bb2 F3 D4 F4 Bb4",
    "Gm": "G2 D3 D4 G4 Bb4",
}


def meadow() -> Samples:
    track = Track(132, 16)
    progression = "C F C G C F G C Am Em F C Dm Am F G"
    melody = """
        E5 - G5 E5 C5 - D5 E5 | F5 - A5 F5 C5 - . .  | E5 G5 C6 - G5 - E5 C5 | D5 - G5 - D5 - . .
        E5 - G5 E5 C5 - D5 E5 | F5 A5 C6 - A5 - F5 A5 | G5 - D5 F5 E5 - D5 B4 | C5 - - - . . . .
        A5 - - E5 A5 B5 C6 -  | B5 - G5 - E5 - . .   | A5 - - F5 A5 C6 A5 F5 | G5 - E5 - C5 - . .
        F5 - D5 F5 A5 - F5 D5 | E5 - C5 E5 A5 - . .  | A5 G5 F5 - C5 - F5 A5 | G5 - - - D5 - B4 D5
    """
    track.play(reed, melody, 0.3, 3, echo=0.15)
    track.play(triangle, over(CHORDS, progression, "0-1.0.1."), 0.55, 3)
    track.play(bell, over(CHORDS, progression, ".2.3.2.4"), 0.16, 9)
    track.drum(KICK, "x...x...", 0.5)
    track.drum(SNARE, "..x...x...x...xx", 0.1)
    return track.samples


def dusk() -> Samples:
    track = Track(96, 12)
    progression = "Am F C G Am F Dm E F G Am E"
    melody = """
        E5 - - - A5 - G5 E5 | F5 - - - C5 - - . | E5 - G5 - C6 - B5 G5  | D5 - - - - - . .
        E5 - - - A5 - B5 C6 | A5 - - - F5 - - . | D5 - F5 - A5 - G5 F5  | E5 - - - G#5 - - .
        A5 - - G5 F5 - C5 - | D5 - - E5 D5 - B4 - | C5 - E5 - A5 - - -  | B4 - - - - - . .
    """
    track.play(flute, melody, 0.4, 1.2, echo=0.3)
    track.play(triangle, over(CHORDS, progression, "0---1-0-"), 0.5, 1.5)
    track.play(bell, over(CHORDS, progression, "23432343"), 0.14, 6, echo=0.3)
    track.drum(HAT, "..x...x.", 0.05)
    return track.samples


def swarm() -> Samples:
    track = Track(150, 16)
    progression = "Dm Dm Bb C Dm Dm Gm A Bb C Dm F Gm Bb A A"
    melody = """
        D5 - - A4 D5 - F5 -  | E5 - D5 - A4 - - . | D5 - - Bb4 D5 - F5 -  | G5 - E5 - C5 - - .
        D5 - - A4 D5 - F5 -  | A5 - G5 F5 D5 - - . | G5 - - D5 G5 - Bb5 - | A5 - - - C#5 - E5 -
        F5 - - - Bb5 - A5 F5 | G5 - - - C6 - Bb5 G5 | A5 - F5 - D5 - F5 A5 | C6 - - - A5 - - .
        Bb5 - A5 - G5 - D5 - | F5 - G5 - F5 - D5 - | E5 - - - A5 - - -    | G5 - E5 - C#5 - A4 -
    """
    track.play(saw, melody, 0.24, 1.5, echo=0.3)
    track.play(saw, over(CHORDS, progression, "00010010"), 0.4, 7)
    track.play(triangle, over(CHORDS, progression, "24324324"), 0.16, 10)
    track.drum(KICK, "x.x.x.x.", 0.6)
    track.drum(SNARE, "..x...x.", 0.16)
    track.drum(HAT, ".x", 0.09)
    return track.samples


def vale() -> Samples:
    track = Track(104, 16)
    progression = "F C Dm Bb F C Bb C Dm Am Bb F Gm Dm Bb C"
    melody = """
        A4 - C5 - F5 - - G5  | E5 - C5 - G4 - - .  | F5 - E5 D5 A5 - F5 - | D5 - - - - - . .
        A4 - C5 - F5 - G5 A5 | G5 - E5 - C5 - - .  | D5 - F5 - Bb5 - A5 F5 | G5 - - - - - . .
        A5 - - G5 F5 - D5 -  | E5 - - - C5 - A4 -  | D5 - F5 G5 F5 - D5 -  | C5 - - - A4 - - .
        Bb4 - D5 - G5 - F5 G5 | A5 - F5 - D5 - - . | D5 F5 Bb5 - A5 - F5 - | G5 - - - E5 - C5 -
    """
    track.play(flute, melody, 0.4, 1.6, echo=0.25)
    track.play(triangle, over(CHORDS, progression, "0--10-1-"), 0.5, 2)
    track.play(bell, over(CHORDS, progression, ".234.324"), 0.13, 7, echo=0.2)
    track.drum(HAT, "..x...xx", 0.04)
    return track.samples


def crypt() -> Samples:
    track = Track(88, 8)
    progression = "Dm Dm Bb A Dm Gm Bb A"
    melody = """
        D5 - - - . A4 D5 E5 | F5 - E5 - D5 - - .   | F5 - - - D5 - Bb4 - | C#5 - - - - - . .
        A5 - - - F5 - D5 -  | G5 - - A5 Bb5 - G5 - | F5 - D5 - F5 - G5 - | E5 - - - C#5 - A4 -
    """
    track.play(bell, melody, 0.3, 2.2, echo=0.45)
    track.play(saw, over(CHORDS, progression, "0--0--1-"), 0.3, 2.5)
    track.play(triangle, over(CHORDS, progression, "2.3.4.3."), 0.12, 5, echo=0.4)
    track.drum(KICK, "x..x....", 0.45)
    return track.samples


def ogg(samples: Samples) -> bytes:
    """The serial number is fixed, so that the same samples give the same file."""
    command = ["oggenc", "--quiet", "--quality=0", "--serial=1", "-"]
    return subprocess.run(command, input=wav(samples), stdout=subprocess.PIPE, check=True).stdout
