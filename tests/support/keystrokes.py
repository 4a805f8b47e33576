"""What an agent sends to do `writer/move-delivery`, for the tests of each way into a desktop."""


def retyping_the_date(instruction):
    day = instruction.partition("has moved to ")[2].partition(".")[0]
    return [
        {"action": "key", "text": "ctrl+Home Down Home ctrl+Right ctrl+Right"},
        {"action": "key", "text": "ctrl+shift+Right", "repeat": len(day.split())},
        {"action": "type", "text": day},
        {"action": "key", "text": "ctrl+s"},
    ]
