//! Turns numbers into well-spread ones. Schedules and shards depend on every bit of it.

pub(crate) fn mix(first: u64, second: u64) -> u64 {
    split_mix(split_mix(first) ^ second)
}

/// One step of SplitMix64, with its published constants.
fn split_mix(state: u64) -> u64 {
    let mut word = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}
