//! Boxed futures and closures, which are `Send` except on `wasm32-unknown-unknown`.

pub(crate) use current::{BoxFn, BoxFuture, BoxStream, MaybeSend};

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
mod current {
    pub(crate) use std::marker::Send as MaybeSend;

    pub(crate) use futures_util::future::BoxFuture;
    pub(crate) use futures_util::stream::BoxStream;

    pub(crate) type BoxFn<'a, T, R> = Box<dyn FnMut(T) -> R + Send + 'a>;
}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod current {
    pub(crate) use futures_util::future::LocalBoxFuture as BoxFuture;
    pub(crate) use futures_util::stream::LocalBoxStream as BoxStream;

    pub(crate) type BoxFn<'a, T, R> = Box<dyn FnMut(T) -> R + 'a>;

    /// Every type has it here, since JavaScript's futures are not `Send`.
    pub trait MaybeSend {}

    impl<T: ?Sized> MaybeSend for T {}
}
