//! 200 cases against an HTTP server on loopback that takes half a second for each answer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use metamorphic::prelude::*;

const LATENCY: Duration = Duration::from_millis(500);

static REQUESTS: AtomicU64 = AtomicU64::new(0);

/// On the path `/busy`, every twentieth request gets a 429.
fn answer(mut stream: TcpStream) {
    let head = Vec::from_iter(
        BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty()),
    );
    let is_refused = REQUESTS.fetch_add(1, Relaxed) % 20 == 19 && head[0].contains("/busy");
    std::thread::sleep(LATENCY);
    let status = if is_refused {
        "429 Too Many Requests"
    } else {
        "200 OK"
    };
    let body = head[0].to_lowercase().matches('7').count();
    write!(stream, "HTTP/1.0 {status}\r\n\r\n{body}").unwrap();
}

static SERVER: LazyLock<SocketAddr> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(|| answer(stream));
        }
    });
    address
});

fn get(path: &str, query: &str) -> Result<String, String> {
    let mut stream = TcpStream::connect(*SERVER).unwrap();
    write!(stream, "GET /{path}?{query} HTTP/1.0\r\n\r\n").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
        .strip_prefix("HTTP/1.0 200 OK\r\n\r\n")
        .map(String::from)
        .ok_or(reply)
}

pub fn run() {
    let relations = metamorphic::suite! {
        #[mt(concurrency = 16)]
        for query in each((0..200).map(|number| format!("ticket{number}"))) {
            steady: get("steady", query.to_uppercase())? == get("steady", query)?;
            #[mt(pass_rate = 0.9)]
            with_a_rate: get("steady", query.to_uppercase())? == get("steady", query)?;
            #[mt(retry = 3)]
            busy: get("busy", query.to_uppercase())? == get("busy", query)?;
        }
    };
    println!(
        "| Run | Fixtures checked | Calls | Seconds | Over calls × latency ÷ 16 |\n|---|---|---|---|---|"
    );
    for relation in relations {
        let started = Instant::now();
        let outcome = relation.runner().run();
        let seconds = started.elapsed().as_secs_f64();
        let calls = REQUESTS.swap(0, Relaxed);
        assert!(outcome.passed(), "{outcome}");
        let ideal = calls as f64 * LATENCY.as_secs_f64() / 16.0;
        println!(
            "| {} | {} | {calls} | {seconds:.1} | {:.2} |",
            relation.name(),
            outcome.held(),
            seconds / ideal
        );
    }
}
