//! The platforms that Keyline has a library for, and building for them.

pub mod cross;
mod inspect;

use anyhow::{Result, ensure};

/// The oldest glibc that the Linux libraries load on is 2 and this. It is no newer than Godot's own floor.
const GLIBC_MINOR: u32 = 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Windows,
    Web { threads: bool },
    MacOs,
    Linux,
    Android,
    Ios,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// On the command line.
    pub name: &'static str,
    pub system: System,
    /// Rust's name for it.
    pub target: &'static str,
    /// The library's file in the addon's `bin` folder.
    pub library: &'static str,
}

pub const WINDOWS: Platform = Platform {
    name: "windows-x86_64",
    system: System::Windows,
    target: "x86_64-pc-windows-gnu",
    library: "keyline.windows.x86_64.dll",
};
pub const WINDOWS_ARM: Platform = Platform {
    name: "windows-arm64",
    system: System::Windows,
    target: "aarch64-pc-windows-gnullvm",
    library: "keyline.windows.aarch64.dll",
};
pub const WEB: Platform = Platform {
    name: "web-nothreads",
    system: System::Web { threads: false },
    target: "wasm32-unknown-emscripten",
    library: "keyline.web.nothreads.wasm",
};
pub const WEB_THREADS: Platform = Platform {
    name: "web-threads",
    system: System::Web { threads: true },
    library: "keyline.web.threads.wasm",
    ..WEB
};

pub const PLATFORMS: [Platform; 12] = [
    WINDOWS,
    WINDOWS_ARM,
    WEB,
    WEB_THREADS,
    Platform {
        name: "macos-arm64",
        system: System::MacOs,
        target: "aarch64-apple-darwin",
        library: "libkeyline.macos.aarch64.dylib",
    },
    Platform {
        name: "macos-x86_64",
        system: System::MacOs,
        target: "x86_64-apple-darwin",
        library: "libkeyline.macos.x86_64.dylib",
    },
    Platform {
        name: "linux-x86_64",
        system: System::Linux,
        target: "x86_64-unknown-linux-gnu",
        library: "libkeyline.linux.x86_64.so",
    },
    Platform {
        name: "linux-arm64",
        system: System::Linux,
        target: "aarch64-unknown-linux-gnu",
        library: "libkeyline.linux.aarch64.so",
    },
    Platform {
        name: "android-arm64",
        system: System::Android,
        target: "aarch64-linux-android",
        library: "libkeyline.android.aarch64.so",
    },
    Platform {
        name: "android-arm32",
        system: System::Android,
        target: "armv7-linux-androideabi",
        library: "libkeyline.android.armv7.so",
    },
    Platform {
        name: "android-x86_64",
        system: System::Android,
        target: "x86_64-linux-android",
        library: "libkeyline.android.x86_64.so",
    },
    Platform {
        name: "ios-arm64",
        system: System::Ios,
        target: "aarch64-apple-ios",
        library: "libkeyline.ios.aarch64.dylib",
    },
];

impl Platform {
    /// Whether linking takes an SDK that the user must install.
    pub fn needs_sdk(self) -> bool {
        matches!(self.system, System::Android | System::Ios)
    }

    fn answers_to(self, name: &str) -> bool {
        let family = self.name.split('-').next();
        name == self.name || Some(name) == family || (name == "all" && !self.needs_sdk())
    }
}

/// The platforms that `names` stand for: each is a platform, a family such as `web`, or `all`.
pub fn select(names: &[String]) -> Result<Vec<Platform>> {
    for name in names {
        ensure!(
            PLATFORMS.iter().any(|each| each.answers_to(name)),
            "{name:?} is no platform. Name `all`, a family such as `web`, or one of: {}",
            PLATFORMS.map(|each| each.name).join(", ")
        );
    }
    let is_named = |each: &Platform| names.iter().any(|name| each.answers_to(name));
    Ok(PLATFORMS.into_iter().filter(is_named).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{addon, workspace};

    fn names(list: &str) -> Result<Vec<&'static str>> {
        let list: Vec<_> = list.split(',').map(str::to_owned).collect();
        Ok(select(&list)?.iter().map(|each| each.name).collect())
    }

    #[test]
    fn a_list_may_name_families_and_repeat_itself() {
        assert_eq!(
            names("linux-arm64,web,web-threads").unwrap(),
            ["web-nothreads", "web-threads", "linux-arm64"]
        );
        assert_eq!(names("all").unwrap().len(), 8);
        assert_eq!(names("all,android,ios").unwrap().len(), PLATFORMS.len());
        assert!(
            names("web,win")
                .unwrap_err()
                .to_string()
                .contains("\"win\"")
        );
    }

    #[test]
    fn the_extension_file_lists_exactly_these_libraries() {
        let path = workspace::root().join(addon::FOLDER);
        let listed = std::fs::read_to_string(path.join("keyline.gdextension")).unwrap();
        assert_eq!(listed.matches("\"bin/").count(), PLATFORMS.len());
        for Platform {
            name,
            system,
            library,
            ..
        } in PLATFORMS
        {
            let processor = if matches!(system, System::Web { .. }) {
                ".wasm32"
            } else {
                ""
            };
            let line = format!(
                "\n{}{processor}.single = \"bin/{library}\"\n",
                name.replace('-', ".")
            );
            assert!(listed.contains(&line), "{line}");
        }
    }
}
