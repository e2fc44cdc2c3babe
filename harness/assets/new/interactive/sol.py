"""The solution under test."""

low: int = 1
high: int = int(input())
while True:
    guess: int = (low + high) // 2
    print(guess, flush=True)
    reply: str = input()
    if reply == "right":
        break
    if reply == "more":
        low = guess  # The planted bug: this never reaches the last number. Use guess + 1.
    else:
        high = guess - 1
