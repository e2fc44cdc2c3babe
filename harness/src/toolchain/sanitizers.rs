//! The ways to build and run a program with sanitizers.

use std::ffi::OsString;

use super::languages::Language;
use super::template::Values;
use crate::model::error::Result;
use crate::model::limits::Bonus;

/// Sanitizers slow a program down and keep freed memory.
pub(super) const BONUS: Bonus = Bonus { time_factor: 5, extra_ms: 1000, memory_factor: 3, extra_mb: 512 };
/// Filling a larger block would take memory that the program only reserves.
const MOST_FILLED_BYTES: u32 = 64 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Sanitizers {
    /// The first report ends the program, as `--sanitize` promises.
    Halting,
    /// The program goes on where it can, so that a harmless report hides no other.
    Reporting,
    /// As `Reporting`, with zeros in the memory that was never set. The other two fill it with a pattern.
    Zeroing,
}

impl Sanitizers {
    /// The flags that an older compiler may lack.
    pub(super) fn optional_flags(self, language: &Language) -> Result<Vec<OsString>> {
        let mut values = Values::default();
        values.set("fill", [if self == Self::Zeroing { "zero" } else { "pattern" }]);
        values.expand(&language.sanitize_more)
    }

    /// For any of the builds, so that every report comes with its stack. That is too slow for a search.
    pub(crate) fn tracing_environment() -> Vec<(String, OsString)> {
        let [address, (undefined, mut options)] = Self::Reporting.environment();
        options.push(":print_stacktrace=1");
        vec![address, (undefined, options), ("RUST_BACKTRACE".to_owned(), "1".into())]
    }

    pub(super) fn environment(self) -> [(String, OsString); 2] {
        let halts = u8::from(self == Self::Halting);
        let fill_byte = if self == Self::Zeroing { 0 } else { 0xbe };
        // A contest program frees nothing, and that is no fault. A failed assertion of the standard library names
        // the user's line only in the stack of its abort.
        let mut address = format!(
            "detect_leaks=0:print_legend=0:handle_abort={}:malloc_fill_byte={fill_byte}:\
             max_malloc_fill_size={MOST_FILLED_BYTES}",
            1 - halts
        );
        if self != Self::Halting {
            // Without sanitizers, these do no harm.
            address += ":alloc_dealloc_mismatch=0:new_delete_type_mismatch=0";
        }
        [
            ("ASAN_OPTIONS".to_owned(), address.into()),
            ("UBSAN_OPTIONS".to_owned(), format!("halt_on_error={halts}").into()),
        ]
    }
}
