"""The solution under test."""

n: int = int(input())
a: list[int] = list(map(int, input().split()))
best: int = a[0]
best_segment: tuple[int, int] = (1, 1)
first: int = 1
ending_here: int = 0
for last, value in enumerate(a, 1):
    if ending_here < 0:
        ending_here = 0  # The planted bug: the segment starts anew too. Set first = last.
    ending_here += value
    if ending_here > best:
        best, best_segment = ending_here, (first, last)
print(*best_segment)
