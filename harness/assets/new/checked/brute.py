"""The reference: slow, and simple enough to be right."""

n: int = int(input())
a: list[int] = list(map(int, input().split()))
segments: list[tuple[int, int]] = [(first, last) for first in range(1, n + 1) for last in range(first, n + 1)]
print(*max(segments, key=lambda segment: sum(a[segment[0] - 1 : segment[1]])))
