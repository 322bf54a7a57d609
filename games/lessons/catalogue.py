from games.lessons import all_fours, pitch, trinidad

#: The lessons, by the name of their preset.
LESSONS = {lesson.preset: lesson for lesson in (all_fours.LESSON, trinidad.LESSON, pitch.LESSON)}
