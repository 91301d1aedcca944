"""Climbs by a shortest ladder, found by a breadth-first search from both ends."""

from string import ascii_lowercase

from connection import Connection


def neighbours(words: set[str], word: str) -> list[str]:
    changed = (word[:i] + c + word[i + 1 :] for i in range(len(word)) for c in ascii_lowercase)
    return [other for other in changed if other in words and other != word]


def next_word(words: set[str], start: str, goal: str) -> str:
    # For each end, the farthest words reached, each with the first word on the way to it.
    layers = [{word: word for word in neighbours(words, start)}, {goal: goal}]
    seen = [{start, *layers[0]}, {goal}]
    while all(layers):
        for word, first in layers[0].items():
            if word in layers[1]:
                return first
        end = 0 if len(layers[0]) < len(layers[1]) else 1
        layers[end] = {
            other: first
            for word, first in layers[end].items()
            for other in neighbours(words, word)
            if other not in seen[end]
        }
        seen[end].update(layers[end])
    raise SystemExit(f"no ladder leads on from {start}")


def main() -> None:
    server = Connection("ladders")
    for words in server.messages():
        if words[0] == "I":  # I step_limit word...
            known = set(words[2:])
        elif words[0] == "T":  # T time word goal
            word = next_word(known, words[2], words[3])
            server.draw_label("7fd4ff", (3.5, 0.4), word)
            server.send(f"go {word}")


if __name__ == "__main__":
    main()
