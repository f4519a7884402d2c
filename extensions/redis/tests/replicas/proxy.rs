//! One address in front of several servers, as a DNS name or a load balancer is.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU16, AtomicUsize};
use std::thread;

use crate::server::Server;

#[derive(Default)]
struct State {
    target: AtomicU16,
    accepted: AtomicUsize,
    /// This many of the first connections carry nothing any more.
    silenced: AtomicUsize,
}

pub(crate) struct Proxy {
    port: u16,
    state: Arc<State>,
}

impl Proxy {
    pub(crate) fn new(server: &Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self {
            port: listener.local_addr().unwrap().port(),
            state: Arc::default(),
        };
        proxy.point_at(server);
        let state = proxy.state.clone();
        thread::spawn(move || {
            for client in listener.incoming() {
                let number = state.accepted.fetch_add(1, SeqCst);
                let client = client.unwrap();
                let server = TcpStream::connect(("127.0.0.1", state.target.load(SeqCst))).unwrap();
                for (from, to) in [(&client, &server), (&server, &client)] {
                    let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    let state = state.clone();
                    thread::spawn(move || forward(from, to, number, &state));
                }
            }
        });
        proxy
    }

    pub(crate) fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Open connections stay with the server that they have.
    pub(crate) fn point_at(&self, server: &Server) {
        self.state.target.store(server.port(), SeqCst);
    }

    pub(crate) fn silence_open_connections(&self) {
        self.state.silenced.store(self.connections(), SeqCst);
    }

    /// How many it has accepted in all.
    pub(crate) fn connections(&self) -> usize {
        self.state.accepted.load(SeqCst)
    }
}

fn forward(mut from: TcpStream, mut to: TcpStream, number: usize, state: &State) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if number >= state.silenced.load(SeqCst) {
            to.write_all(&buffer[..length])?;
        }
    }
    to.shutdown(Shutdown::Both)
}
