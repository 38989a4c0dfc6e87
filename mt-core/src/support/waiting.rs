//! Waits for a future in a statement, which is no `async` code itself.

#[cfg(not(feature = "tokio"))]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    pollster::block_on(future)
}

#[cfg(feature = "tokio")]
pub fn block_on<F: IntoFuture>(future: F) -> F::Output {
    runtime().block_on(future.into_future())
}

/// One for the process, so that a shared client's connections outlive a case.
#[cfg(feature = "tokio")]
pub(crate) fn runtime() -> &'static tokio::runtime::Runtime {
    static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> = std::sync::LazyLock::new(|| {
        tokio::runtime::Runtime::new().expect("cannot start a tokio runtime")
    });
    &RUNTIME
}

/// Lets code that makes a future, such as `tokio::time::sleep`, find the runtime.
#[cfg(feature = "tokio")]
pub fn enter_runtime() -> impl Sized {
    runtime().enter()
}

#[cfg(not(feature = "tokio"))]
pub fn enter_runtime() -> impl Sized {}
