"""The chatbot's own words. They go around an item, never into it, and never judge an answer."""

from tactful_survey.storage.records import Outcome, Prompt

NAME = "Pip"
HELLO = f"Hello, I'm {NAME}. I'm a program, not a person."
SENSITIVE = "A few of my questions are more personal. May I ask those too? No is a fine answer."
AGREED = "Thank you! Go ahead and play."
DECLINED = "That's fine. I won't ask anything, or store anything about you. Enjoy the game!"
STOPPED = "Understood, I'll stop asking. Thank you for your time."
CONFIRM_WITHDRAWAL = "Shall I erase everything I stored about this playthrough, and ask no more?"
WITHDRAWN = "Your answers are erased, and I won't ask again. Enjoy the game!"
NOT_SAVED = "I could not save just now. I'll keep trying, and ask nothing more until it works."
SAVED_AGAIN = "I can save again, and everything is stored now."
NOT_FOUND = (
    "I won't ask again. But a file with your answers has been moved, so I could not erase it. "
    "Please tell whoever runs this game."
)
NOT_ERASED = "I could not finish erasing your answers. I'll keep trying, but please tell whoever runs this game."
NOT_KEPT = "This study's rules don't let me keep that answer, so it is not stored."
IN_A_MOMENT = "Gladly, in just a moment."
ALL_DONE = "That was my last question. Thank you!"
FAREWELL = "Thank you for playing!"
UNDONE = "Here it is again:"
NOT_UNDONE = "My rules don't let me show that question again just now, so your reply stands."
HANDS_OFF = "Stop pressing for a moment, then reply"

SKIP, LATER = "Skip", "N/A: ask me later"

LEAD_INS = (
    "How much do you agree?",
    "What do you think of this one?",
    "Is this true for you?",
    "Here's a statement to rate:",
    "Where do you stand on this?",
    "A quick one, if you like:",
)
ACKNOWLEDGEMENTS: dict[Outcome, tuple[str, ...]] = {
    "valid": ("Noted, thank you.", "Got it.", "Saved, thanks.", "Thanks, I have that."),
    "skipped": ("No problem.", "Fine, skipped."),
    "na": ("Sure, that one can wait.", "All right, later then."),
    "ignored": ("Another time, then.", "I'll let you play."),
}
_MOMENTS = {
    "start": "you haven't begun to play",
    "rally": "you are playing",
    "pause": "play has paused",
    "menu": "you are in a break",
}


def offer(left: int) -> str:
    questions = "is one question" if left == 1 else f"are {left} questions"
    return f"{FAREWELL} There {questions} left, if you feel like it. It's fine to leave now."


def why_now(prompt: Prompt) -> str:
    if prompt.requested:
        return "Why now? You asked me for more."
    hands = "" if prompt.engaged else " and the controls were still"
    return f"Why now? {_MOMENTS[prompt.moment].capitalize()}{hands}, and my rules allow a question here."
