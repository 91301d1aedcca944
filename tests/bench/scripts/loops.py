def main() -> None:
    total = 0
    for i in range(1, 1201):
        for k in range(1, 1001):
            total += i * k % 7
    print(total)
    steps = 0
    for start in range(1, 10001):
        n = start
        while n != 1:
            n = 3 * n + 1 if n % 2 else n // 2
            steps += 1
    print(steps)


main()
