def main() -> None:
    counts: dict[int, int] = {}
    for i in range(1, 1000001):
        key = i * 7919 % 50021
        if key in counts:
            counts[key] += 1
        else:
            counts[key] = 1
    print(len(list(counts)))
    names = {}
    for i in range(1, 100001):
        names[str(i)] = i
    total = 0
    for i in range(1, 100001):
        total += names[str(i)]
        del names[str(i)]
    print(total)
    rover = {"x": 0, "speed": 3}
    for _ in range(1000000):
        rover["x"] += rover["speed"]
    print(rover["x"])


main()
