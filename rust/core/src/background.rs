//! Work that takes too long for a frame, done in turn on one thread.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    /// It ends when it finds no job.
    worker: Option<JoinHandle<()>>,
    is_working: bool,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    jobs: VecDeque::new(),
    worker: None,
    is_working: false,
});

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The outcome of a job, in time. Dropping this calls off a job that has not begun.
pub struct Task<T>(Arc<Mutex<Option<thread::Result<T>>>>);

impl<T: Send + 'static> Task<T> {
    /// On the web, which may have no threads, it does the job at once.
    pub fn start(job: impl FnOnce() -> T + Send + 'static) -> Self {
        let outcome = Arc::new(Mutex::new(None));
        let wanted = Arc::downgrade(&outcome);
        let run = move || {
            if let Some(outcome) = wanted.upgrade() {
                let result = catch_unwind(AssertUnwindSafe(job));
                *locked(&outcome) = Some(result);
            }
        };
        if cfg!(target_family = "wasm") {
            run();
            return Self(outcome);
        }
        let mut queue = locked(&QUEUE);
        queue.jobs.push_back(Box::new(run));
        if !std::mem::replace(&mut queue.is_working, true) {
            let ended = queue.worker.replace(thread::spawn(work));
            _ = ended.map(JoinHandle::join);
        }
        Self(outcome)
    }

    /// The job's result, or its panic, once.
    pub fn take(&self) -> Option<thread::Result<T>> {
        locked(&self.0).take()
    }
}

fn work() {
    loop {
        let mut queue = locked(&QUEUE);
        let Some(job) = queue.jobs.pop_front() else {
            queue.is_working = false;
            return;
        };
        drop(queue);
        job();
    }
}

/// Waits for the jobs that are still wanted. No thread may be left in a library that is unloaded.
pub fn finish() {
    let worker = locked(&QUEUE).worker.take();
    _ = worker.map(JoinHandle::join);
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn jobs_run_in_turn_unless_they_are_called_off() {
        let ((go, wait), (say, heard)) = (channel::<()>(), channel());
        let first = Task::start(move || wait.recv().is_ok());
        let [second, third] = [2, 3].map(|number| {
            let say = say.clone();
            Task::start(move || say.send(number).is_ok())
        });
        let failing = Task::start(|| panic!("this job fails"));
        assert!(first.take().is_none());
        drop(second);
        go.send(()).unwrap();
        finish();
        assert_eq!(heard.try_iter().collect::<Vec<_>>(), [3]);
        assert!(first.take().unwrap().unwrap() && third.take().unwrap().unwrap());
        assert!(
            failing
                .take()
                .is_some_and(|outcome: Result<(), _>| outcome.is_err())
        );
    }
}
