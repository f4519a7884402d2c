//! A call's future is `Send`, except on `wasm32-unknown-unknown`.

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) use std::marker::Send as MaybeSend;

/// Every type has it here, since JavaScript's futures are not `Send`.
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
pub trait MaybeSend {}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
impl<T: ?Sized> MaybeSend for T {}
