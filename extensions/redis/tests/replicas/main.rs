//! The store against a real `redis-server`, shared by real processes. Each test starts a server of
//! its own on loopback, because several of them stop it.

mod failover;
mod faults;
mod proxy;
mod replica;
mod server;
mod sharing;
