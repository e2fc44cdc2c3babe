"""The reference: slow, and simple enough to be right."""

n, k = map(int, input().split())
a: list[int] = list(map(int, input().split()))
print(max(sum(a[start : start + k]) for start in range(n - k + 1)))
