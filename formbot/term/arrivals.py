"""Whether a survey is still open, for a spreadsheet that is shared with the service and has no deadline."""

from datetime import timedelta

from formbot.model.classroom import Classroom, Use
from formbot.term.context import RunContext
from formbot.text.timestamps import read_timestamps

QUIET = timedelta(days=7)  # without an answer, after which a survey is taken to be over
FEWEST = 6  # answers; fewer make one team


def is_still_arriving(context: RunContext, room: Classroom) -> bool:
    """In doubt it is, since a preview can be kept, and final teams of a few early birds help nobody."""
    answers = [student.answers for student in room.students if student.answers]
    columns = [question.column for question in room.questions if question.use is Use.TIMESTAMP]
    sent = read_timestamps(row[column] for row in answers for column in columns).values()
    if not sent or len(answers) < max(FEWEST, len(room.students) / 2):
        return True
    return context.request.now.astimezone(context.zone).replace(tzinfo=None) - max(sent) < QUIET
