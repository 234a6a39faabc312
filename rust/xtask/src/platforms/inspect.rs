//! What a library must not hold or need. Each format keeps the names that it imports as plain text.

use anyhow::{Result, ensure};
use regex::bytes::Regex;

use super::cross::GLIBC_MINOR;
use super::{Platform, System};
use crate::addon;

pub fn check(platform: Platform, library: &[u8]) -> Result<()> {
    addon::check_paths(library)?;
    let (pattern, fault) = match platform.system {
        System::Windows => (
            r"(?i)(vcruntime|msvcp|msvcr\d|libgcc|libwinpthread|libstdc)[\w+-]*\.dll",
            "a runtime that Windows does not come with",
        ),
        System::Web { .. } => (
            r"__cpp_exception|__cxa_(throw|find_matching_catch)|__resumeException|invoke_[vijfd]+\b",
            "exceptions, which Godot's web templates lack",
        ),
        System::MacOs => (
            r"/(usr/local|opt)/[\w/.-]+\.dylib",
            "a library that macOS does not come with",
        ),
        System::Linux => return check_glibc(library),
        System::Android | System::Ios => return Ok(()),
    };
    let found = Regex::new(&format!("(?-u){pattern}"))?.find(library);
    let name = found.map(|found| String::from_utf8_lossy(found.as_bytes()));
    ensure!(
        name.is_none(),
        "it needs {fault}: {}",
        name.unwrap_or_default()
    );
    Ok(())
}

fn check_glibc(library: &[u8]) -> Result<()> {
    for version in Regex::new(r"GLIBC_2\.([0-9]+)")?.captures_iter(library) {
        let minor: u32 = str::from_utf8(&version[1])?.parse()?;
        ensure!(minor <= GLIBC_MINOR, "it needs glibc 2.{minor}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platforms::select;
    use crate::workspace;

    #[test]
    fn a_library_that_needs_too_much_is_refused() {
        let our_path = format!("\0{}/rust/core/src/lib.rs", workspace::root().display());
        for (platform, good, bad) in [
            ("windows", "msvcrt.dll\0KERNEL32.dll", "VCRUNTIME140.dll"),
            ("windows", "ntdll.dll", "libgcc_s_seh-1.dll"),
            (
                "linux",
                "GLIBC_2.3.4\0GLIBC_2.28",
                "GLIBC_2.2.5\0GLIBC_2.34",
            ),
            ("macos", "/usr/lib/libSystem.B.dylib", "/opt/lib/libz.dylib"),
            ("web", "invoke_callable", "\x0ainvoke_vii\0"),
            ("ios", "keyline/rust/core/src/lib.rs", &our_path),
        ] {
            let platform = select(&[platform.to_owned()]).unwrap()[0];
            assert!(check(platform, good.as_bytes()).is_ok(), "{good}");
            assert!(check(platform, bad.as_bytes()).is_err(), "{bad}");
        }
    }
}
