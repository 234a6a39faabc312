//! What a library must not hold or need. Each format keeps the names that it imports as plain text.

use anyhow::{Result, ensure};

use super::{GLIBC_MINOR, Platform, System};
use crate::addon;

pub fn check(platform: Platform, library: &[u8]) -> Result<()> {
    addon::check_paths(library)?;
    let text = String::from_utf8_lossy(library).to_ascii_lowercase();
    let (names, fault): (&[&str], _) = match platform.system {
        System::Windows => (
            &[
                "vcruntime",
                "msvcp1",
                "libgcc_s_",
                "libwinpthread-1.dll",
                "libunwind.dll",
            ],
            "a runtime that Windows does not come with",
        ),
        System::Web { .. } => (
            &[
                "__cpp_exception",
                "__cxa_throw",
                "__cxa_find_matching_catch",
                "invoke_vi",
            ],
            "exceptions, which Godot's web templates lack",
        ),
        System::Linux => return check_glibc(&text),
        System::MacOs | System::Android | System::Ios => return Ok(()),
    };
    for name in names {
        ensure!(!text.contains(name), "it needs {fault}: {name}");
    }
    Ok(())
}

fn check_glibc(text: &str) -> Result<()> {
    for version in text.split("glibc_2.").skip(1) {
        let minor = version
            .split(|letter: char| !letter.is_ascii_digit())
            .next();
        let minor: u32 = minor.unwrap_or_default().parse()?;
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
            ("web", "invoke_callable", "\x0ainvoke_vii\0"),
            ("ios", "keyline/rust/core/src/lib.rs", &our_path),
        ] {
            let platform = select(&[platform.to_owned()]).unwrap()[0];
            assert!(check(platform, good.as_bytes()).is_ok(), "{good}");
            assert!(check(platform, bad.as_bytes()).is_err(), "{bad}");
        }
    }
}
