//! Questions for the RenderingServer that are asked in every frame.

use godot::classes::RenderingServer;
use godot::prelude::*;

use super::connection::closure;

/// The answer to `question`, which may call the server's getters any number of times.
///
/// With a separate render thread each getter waits for that thread, and Godot warns of it. This
/// waits once. Just before a frame is drawn the thread is idle, since Godot has just waited too.
pub fn ask<T: ToGodot + FromGodot>(
    question: impl Fn(&RenderingServer) -> T + Send + Sync + 'static,
) -> T {
    let mut server = RenderingServer::singleton();
    if server.is_on_render_thread() {
        return question(&server);
    }
    let answers = VarArray::new();
    let answer = closure("ask", move |arguments| {
        let answer = question(&RenderingServer::singleton()).to_variant();
        arguments[0].to::<VarArray>().push(&answer);
    });
    server.call_on_render_thread(&answer.bind(vslice![answers]));
    server.force_sync();
    answers.at(0).to()
}
