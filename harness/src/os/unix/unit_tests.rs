//! Lets the executable of the unit tests start programs. Its `main` is not ours, so this runs before it.

use std::process::ExitCode;

#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    if let Some(code) = super::serve_if_asked() {
        std::process::exit(i32::from(code != ExitCode::SUCCESS));
    }
    let Ok(executable) = std::env::current_exe() else { return };
    // SAFETY: no other thread has started yet.
    unsafe {
        std::env::set_var("BANRYE_CACHE", executable.with_file_name("cache"));
        std::env::set_var("XDG_CONFIG_HOME", executable.with_file_name("no-config"));
    }
}
