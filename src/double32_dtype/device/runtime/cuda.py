from .driver import Candidate

ADVICE = ""


def candidates() -> list[Candidate]:
    return []
