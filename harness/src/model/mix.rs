//! Turns numbers into well-spread ones. Schedules and shards depend on every bit of it.

pub(crate) fn mix(first: u64, second: u64) -> u64 {
    split_mix(split_mix(first) ^ second)
}

/// A seed for a user's generator: below 2^31, another for each serial number, and far from its neighbours'.
///
/// The first draws of many random sources are nearly the same for neighbouring seeds.
pub(crate) fn generator_seed(serial: u64) -> u64 {
    const MASK: u64 = (1 << 31) - 1;
    // Each step can be undone: the factors are odd. They are those of MurmurHash3's finaliser.
    let mut word = serial.wrapping_add(1) & MASK;
    word = (word ^ (word >> 16)).wrapping_mul(0x85eb_ca6b) & MASK;
    word = (word ^ (word >> 13)).wrapping_mul(0xc2b2_ae35) & MASK;
    word ^ (word >> 16)
}

/// One step of SplitMix64, with its published constants.
fn split_mix(state: u64) -> u64 {
    let mut word = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use super::generator_seed;

    #[test]
    fn neighbouring_generator_seeds_give_a_linear_source_every_first_draw() {
        // The first draw from 8 values of `std::minstd_rand0`.
        let first_draw = |seed: u64| (seed * 16_807 % 0x7fff_ffff * 8 / 0x7fff_ffff) as usize;
        let mut counts = [0; 8];
        (5_000_000..5_000_800).for_each(|serial| counts[first_draw(generator_seed(serial))] += 1);
        assert!(counts.iter().all(|count| (60..140).contains(count)), "{counts:?}");
    }
}
