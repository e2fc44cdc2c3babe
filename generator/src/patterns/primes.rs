//! Numbers that are special by their divisors.

use super::numbers::{ceiling, just_below, root, special_values};
use super::span::{Span, any_magnitude};
use crate::rng::Rng;

/// As bases of the Miller-Rabin test, these decide every number below 2^64.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Carmichael numbers, and the least composites that pass the Miller-Rabin test for the first few prime bases.
#[rustfmt::skip]
const PSEUDOPRIMES: [i128; 14] = [
    341, 561, 1105, 1729, 2047, 1_373_653, 25_326_001, 3_215_031_751, 4_759_123_141, 2_152_302_898_747,
    3_474_749_660_383, 341_550_071_728_321, 3_825_123_056_546_413_051, 9_746_347_772_161,
];

#[derive(Clone, Copy)]
enum Special {
    Prime,
    GreatestPrime,
    PrimePower(u32),
    TwoPrimes,
    ManyDivisors,
    Pseudoprime,
    /// The worst case of Euclid's algorithm.
    Fibonacci,
}

const SPECIALS: [(Special, usize); 8] = [
    (Special::Prime, 4),
    (Special::GreatestPrime, 2),
    (Special::PrimePower(2), 4),
    (Special::PrimePower(3), 1),
    (Special::TwoPrimes, 3),
    (Special::ManyDivisors, 3),
    (Special::Pseudoprime, 1),
    (Special::Fibonacci, 1),
];

pub(super) fn near_primes(rng: &mut Rng, span: Span, len: usize) -> Vec<i64> {
    let most = ceiling(rng, span).max(2);
    // A list of one kind is the worst case of a loop over it.
    let only_kind = rng.one_in(2).then(|| rng.weighted(&SPECIALS));
    special_values(rng, span, len, |rng| {
        let kind = only_kind.unwrap_or_else(|| rng.weighted(&SPECIALS));
        special(rng, kind, most) + rng.weighted(&[(0, 10), (1, 1), (-1, 1)])
    })
}

fn special(rng: &mut Rng, kind: Special, most: i128) -> i128 {
    match kind {
        Special::Prime => prime_up_to(just_below(rng, most)),
        Special::GreatestPrime => prime_up_to(most),
        Special::PrimePower(exponent) => {
            let base = root(most, exponent);
            prime_up_to(if rng.one_in(2) { base } else { just_below(rng, base) }).pow(exponent)
        }
        Special::TwoPrimes => {
            let lesser =
                if rng.one_in(3) { any_magnitude(rng, most.isqrt()) } else { just_below(rng, most.isqrt()) };
            let lesser = prime_up_to(lesser);
            lesser * prime_up_to(most / lesser)
        }
        Special::ManyDivisors => with_many_divisors(rng, most),
        Special::Pseudoprime => {
            let fitting: Vec<i128> = PSEUDOPRIMES.into_iter().filter(|&number| number <= most).collect();
            if fitting.is_empty() { 1 } else { rng.pick(&fitting) }
        }
        Special::Fibonacci => {
            let mut pair = [1, 1];
            while pair[0] + pair[1] <= most {
                pair = [pair[1], pair[0] + pair[1]];
            }
            rng.pick(&pair)
        }
    }
}

/// A product of the first primes, in which the least occur most often.
fn with_many_divisors(rng: &mut Rng, most: i128) -> i128 {
    let mut product = rng.pick(&[1, 2, 12, 24, 120, 720]).min(most);
    for prime in SMALL_PRIMES.into_iter().chain([41, 43, 47]).map(i128::from) {
        if product * prime <= most {
            product *= prime;
        }
    }
    product << (most / product).ilog2()
}

/// The greatest prime up to `most`, or else 2.
fn prime_up_to(most: i128) -> i128 {
    (2..=most).rev().find(|&number| is_prime(number as u64)).unwrap_or(2)
}

fn is_prime(number: u64) -> bool {
    if let Some(&divisor) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return number == divisor;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    SMALL_PRIMES.iter().all(|&base| {
        let power = (0..=odd.ilog2())
            .rev()
            .fold(1, |power, bit| times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 }));
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_are_told_from_pseudoprimes() {
        assert_eq!((2..10_000).filter(|&number| is_prime(number)).count(), 1229);
        assert!(PSEUDOPRIMES.iter().all(|&number| !is_prime(number as u64)));
        assert_eq!(prime_up_to(1 << 61), (1 << 61) - 1);
    }
}
