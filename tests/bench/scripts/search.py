def search(side: int) -> None:
    steps = {(0, 0): 0}
    queue = [(0, 0)]
    moves = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    for here in queue:
        for move in moves:
            x = here[0] + move[0]
            y = here[1] + move[1]
            if 0 <= x < side and 0 <= y < side and (x * 7 + y * y) % 11:
                following = (x, y)
                if following not in steps:
                    steps[following] = steps[here] + 1
                    queue.append(following)
    print(len(queue))
    print(steps[queue[-1]])


search(400)
