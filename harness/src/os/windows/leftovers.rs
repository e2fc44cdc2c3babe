//! Removes the scratch folders of a banrye that was killed, since no helper outlives it here.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Once;

use crate::os::process::spawner::SCRATCH_PREFIX;

/// In each scratch folder. It cannot be removed while its owner lives.
const CLAIM: &str = "banrye-claim";

/// The folder is kept for as long as the file is open. The first call removes those that nobody keeps.
pub(super) fn claim(scratch: &Path) -> io::Result<File> {
    const SHARED_WITH_NOBODY: u32 = 0;
    static SWEEP: Once = Once::new();
    let claim = File::options()
        .write(true)
        .create_new(true)
        .share_mode(SHARED_WITH_NOBODY)
        .open(scratch.join(CLAIM))?;
    SWEEP.call_once(|| scratch.parent().into_iter().for_each(sweep));
    Ok(claim)
}

fn sweep(temporary: &Path) {
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        let is_scratch = entry.file_name().as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes());
        if is_scratch && fs::remove_file(entry.path().join(CLAIM)).is_ok() {
            // What stays costs only some room.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
