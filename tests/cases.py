"""For each domain: stimuli, and settings small enough to train in seconds."""

from dataclasses import dataclass

QUEENS_GAMBIT = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 9"
SICILIAN = "r1b2rk1/1pq1bppp/p1nppn2/8/3NPP2/2N1B3/PPP1B1PP/R2Q1R1K b - - 2 11"
ENDING = "8/5pk1/6p1/R7/5P2/6P1/r4K2/8"

SLEEP = "bed rest awake tired dream wake snooze blanket doze slumber snore nap peace yawn drowsy"
KITCHEN = "stove pot recipe bake boil chef meal oven fry dinner"


@dataclass(frozen=True)
class Case:
    stimuli: list
    bad: object
    data: str  # The name of a fixture.
    tiny: dict
    tiny_paper: dict


CASES = {
    "chess": Case(
        stimuli=[QUEENS_GAMBIT, SICILIAN, ENDING],
        bad="8/8/8",
        data="pgn_file",
        tiny={"latents": 8, "width": 32, "depth": 2, "uniform_boards": 50, "batch_size": 64},
        tiny_paper={"width": 32, "uniform_boards": 50},
    ),
    "text": Case(
        stimuli=[
            KITCHEN.split(),
            ["violin", "cello", "orchestra", "conductor", "opera", "flute", "choir"],
            SLEEP.split(),
        ],
        bad=["qqqq"],
        data="corpus_file",
        tiny={"latents": 40, "gist": 16, "width": 32, "negatives": 16, "batch_size": 32},
        tiny_paper={"width": 32},
    ),
}
