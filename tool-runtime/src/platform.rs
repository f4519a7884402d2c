//! What differs on `wasm32-unknown-unknown`, where JavaScript has the only thread and the clock.

use std::time::Duration;

use futures_timer::Delay;

pub(crate) use current::{BoxFuture, Instant, MaybeSend, SystemTime};

pub(crate) const IS_WEB: bool = cfg!(all(target_arch = "wasm32", target_os = "unknown"));

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
mod current {
    // If it were public, the compiler would use this name in every user's errors about `Send`.
    pub(crate) use std::marker::Send as MaybeSend;
    use std::pin::Pin;
    pub(crate) use std::time::{Instant, SystemTime};

    pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;
}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod current {
    use std::pin::Pin;

    pub(crate) use web_time::{Instant, SystemTime};

    /// Every type has it here, since JavaScript's futures are not `Send`. Elsewhere it is `Send`.
    pub trait MaybeSend {}

    impl<T: ?Sized> MaybeSend for T {}

    pub(crate) type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;
}

pub(crate) fn sleep(time: Duration) -> Delay {
    // A JavaScript timer that is set for longer than this fires at once.
    let longest = Duration::from_millis(i32::MAX as u64);
    Delay::new(if IS_WEB { time.min(longest) } else { time })
}
