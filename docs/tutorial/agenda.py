from dataclasses import dataclass


@dataclass
class Meeting:
    start: int
    end: int


def busy_minutes(meetings: list[Meeting]) -> int:
    """How many minutes are spent in at least one meeting.

    A meeting takes the minutes from its start up to, but not including, its end. Each meeting lies within the day's
    1440 minutes and ends after it starts. Meetings come in any order, and may overlap.

    >>> busy_minutes([Meeting(540, 600), Meeting(660, 690)])
    90
    >>> busy_minutes([Meeting(570, 630), Meeting(540, 600)])
    90
    >>> busy_minutes([])
    0
    """
    total = free_from = 0
    for meeting in sorted(meetings, key=lambda meeting: meeting.start):
        total += max(0, meeting.end - max(meeting.start, free_from))
        free_from = meeting.end
    return total
