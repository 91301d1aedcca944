def main() -> None:
    size = 1000000
    sieve = []
    for _ in range(size):
        sieve.append(True)
    primes = []
    for i in range(2, size):
        if sieve[i]:
            primes.append(i)
            multiple = i * i
            while multiple < size:
                sieve[multiple] = False
                multiple += i
    print(len(primes))
    total = 0
    for _ in range(5):
        for prime in primes.copy():
            point = [prime, 1]
            total += point[0] + len(point)
    print(total)


main()
