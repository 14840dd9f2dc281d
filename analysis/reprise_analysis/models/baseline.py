"""The files of results/baseline (see docs/gate.md)."""

from typing import Literal

from pydantic import BaseModel, FiniteFloat, NonNegativeInt, PositiveInt


class TrafficBaseline(BaseModel):
    format: Literal[1] = 1
    # By case, then by count. None for a count that varies between repetitions.
    cases: dict[str, dict[str, NonNegativeInt | FiniteFloat | None]] = {}


class KernelCount(BaseModel):
    instructions: PositiveInt
    # The function that ran most of them. It is not compared.
    hottest: str = ""


class InstructionBaseline(BaseModel):
    """Of one compiler version on one architecture."""

    format: Literal[1] = 1
    kernels: dict[str, KernelCount] = {}
