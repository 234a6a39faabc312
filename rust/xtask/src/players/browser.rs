//! Exporting a project for the web, serving it on this machine, and running it in Chromium.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use duct::cmd;
use tiny_http::{Header, Method, Request, Response};

use crate::engine::{Engine, PATIENCE, Player, Renderer};
use crate::export::Preset;
use crate::platforms::{Platform, WEB_THREADS, cross};
use crate::{addon, tools, workspace};

/// WebGL in software, and none of the browser's own traffic.
const CHROMIUM: &str = "--headless --no-first-run --disable-quic --disable-background-networking \
    --disable-component-update --disable-sync --use-gl=angle --use-angle=swiftshader \
    --enable-unsafe-swiftshader --disable-gpu-watchdog";

/// Exports `project` with the platform's library, into a folder that it returns. With no
/// `template`, Godot uses its installed one.
pub fn export(
    editor: &Engine,
    project: &Path,
    platform: Platform,
    template: Option<PathBuf>,
) -> Result<PathBuf> {
    addon::add_library(project, &cross::build(platform)?)?;
    let folder = workspace::fresh_output(&format!("exported/{}", platform.name))?;
    let shell = workspace::root().join("rust/xtask/assets/shell.html");
    Preset::new("Web")
        // The tests read these, and their own scripts, as text.
        .set("include_filter", "*.md, *.txt")
        .set("script_export_mode", 0)
        .option("custom_template/debug", template.unwrap_or_default())
        .option("html/custom_html_shell", shell)
        .option("variant/extensions_support", true)
        .option("variant/thread_support", platform == WEB_THREADS)
        .export(
            editor,
            project,
            "--export-debug",
            &folder.join("index.html"),
        )?;
    Ok(folder)
}

/// Serves one folder to this machine alone.
pub struct Server {
    http: tiny_http::Server,
    folder: PathBuf,
}

impl Server {
    /// With port 0, the system picks a free one.
    pub fn start(folder: &Path, port: u16) -> Result<Self> {
        let http = tiny_http::Server::http(("127.0.0.1", port))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
        Ok(Self {
            http,
            folder: folder.to_owned(),
        })
    }

    /// The address that starts Godot with these arguments.
    pub fn address(&self, arguments: &[&str]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(arguments.iter().map(|argument| ("arg", argument)));
        format!("http://{}/?{}", self.http.server_addr(), query.finish())
    }

    pub fn serve_forever(&self) {
        self.http
            .incoming_requests()
            .for_each(|request| self.send_file(request));
    }

    /// An export has no subfolders, so only the last part of the path counts.
    fn send_file(&self, request: Request) {
        let path = request.url().split('?').next().unwrap_or_default();
        let name = Path::new(path).file_name().unwrap_or("index.html".as_ref());
        let kind = match Path::new(name)
            .extension()
            .and_then(|ending| ending.to_str())
        {
            Some("html") => "text/html",
            Some("js") => "text/javascript",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        let mut response = match File::open(self.folder.join(name)) {
            Ok(file) => Response::from_file(file).boxed(),
            Err(_) => Response::empty(404).boxed(),
        };
        // A page gets threads only if it is isolated.
        for (name, value) in [
            ("Content-Type", kind),
            ("Cache-Control", "no-store"),
            ("Cross-Origin-Opener-Policy", "same-origin"),
            ("Cross-Origin-Embedder-Policy", "require-corp"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("ASCII"));
        }
        // A browser that hangs up is no fault of ours.
        let _ = request.respond(response);
    }

    /// Serves a page that reports, until its game ends. Returns whether that exited with 0.
    fn follow(&self, on_line: &mut dyn FnMut(&str)) -> Result<bool> {
        while let Some(mut request) = self.http.recv_timeout(PATIENCE)? {
            if *request.method() != Method::Post {
                self.send_file(request);
                continue;
            }
            let (path, mut body) = (PathBuf::from(request.url()), Vec::new());
            request.as_reader().read_to_end(&mut body)?;
            request.respond(Response::empty(204))?;
            if path == Path::new("/exit") {
                return Ok(body == b"0");
            } else if path.starts_with("/image") {
                let name = path.file_name().context("a picture needs a name")?;
                fs::write(workspace::output("test-images")?.join(name), body)?;
            } else {
                String::from_utf8_lossy(&body)
                    .lines()
                    .for_each(&mut *on_line);
            }
        }
        on_line("ERROR: the page hung and was stopped");
        Ok(false)
    }
}

/// Headless Chromium, which plays the folders that [`export`] makes for this platform.
pub struct Browser(pub Platform);

impl Player for Browser {
    fn place(&self) -> &str {
        "web"
    }

    fn watch(
        &self,
        folder: &Path,
        renderer: Option<Renderer>,
        arguments: &[&str],
        on_line: &mut dyn FnMut(&str),
    ) -> Result<bool> {
        // The web has one renderer.
        let output: &[&str] = match renderer {
            // With threads, Godot joins the web audio driver's thread at exit, used or not.
            Some(_) if self.0 == WEB_THREADS => &[],
            Some(_) => &["--audio-driver", "Dummy"],
            None => &["--headless"],
        };
        let server = Server::start(folder, 0)?;
        let profile = tempfile::tempdir()?;
        let mut options: Vec<_> = CHROMIUM.split(' ').map(str::to_owned).collect();
        options.push(format!("--user-data-dir={}", profile.path().display()));
        if tools::is_root()? {
            // It refuses to start otherwise.
            options.push("--no-sandbox".to_owned());
        }
        options.push(server.address(&[output, arguments].concat()) + "&report");
        let chromium = cmd(tools::require("chromium", "chromium")?, options)
            .stderr_to_stdout()
            .stdout_path(workspace::output("exported")?.join("chromium.log"))
            .unchecked()
            .start()?;
        let exited = server.follow(on_line);
        chromium.kill()?;
        chromium.wait()?;
        exited
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn the_server_sends_only_its_own_files_and_isolates_them() {
        let root = tempfile::tempdir().unwrap();
        workspace::write(&root.path().join("site/index.html"), b"the page").unwrap();
        workspace::write(&root.path().join("outside.txt"), b"private").unwrap();
        let server = Server::start(&root.path().join("site"), 0).unwrap();
        let get = |path: &str| {
            let mut stream = TcpStream::connect(server.http.server_addr().to_string()).unwrap();
            write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
            server.send_file(server.http.recv().unwrap());
            std::io::read_to_string(stream).unwrap()
        };
        let page = get("/?arg=a/b");
        assert!(page.ends_with("the page") && page.contains("require-corp"));
        assert!(get("/../outside.txt").contains(" 404 "));
        let address = server.address(&["--page=a&b"]);
        assert!(address.starts_with("http://127.0.0.1:") && address.ends_with("page%3Da%26b"));
    }
}
