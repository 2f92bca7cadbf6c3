//! Outliving a closed terminal for long enough to end a dialogue properly, and log it.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

struct Watch {
    has_ended: bool,
    /// Wakes whoever is waiting.
    wake: Option<Box<dyn FnOnce() + Send>>,
}

fn watch() -> MutexGuard<'static, Watch> {
    static WATCH: Mutex<Watch> = Mutex::new(Watch {
        has_ended: false,
        wake: None,
    });
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What `wait` gives, or `None` as soon as the process has been hung up on, interrupted or terminated.
pub(super) fn unless_told_to_end<T: Send + 'static>(
    wait: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    static LISTEN: Once = Once::new();
    // Without a handler, a signal ends the process as it always would.
    LISTEN.call_once(|| drop(ctrlc::set_handler(on_signal)));
    let (sender, receiver) = channel();
    let waker: Sender<Option<T>> = sender.clone();
    {
        let mut watch = watch();
        if watch.has_ended {
            return None;
        }
        watch.wake = Some(Box::new(move || drop(waker.send(None))));
    }
    std::thread::Builder::new()
        .spawn(move || drop(sender.send(Some(wait()))))
        .ok()?;
    receiver.recv().ok().flatten()
}

fn on_signal() {
    let mut watch = watch();
    watch.has_ended = true;
    if let Some(wake) = watch.wake.take() {
        wake();
    }
}
