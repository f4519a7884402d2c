use std::sync::{Mutex, MutexGuard, PoisonError};

/// No update under these locks has two steps, so a panic elsewhere leaves the data whole.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
