//! Reads the words in which serde's visitors say what they expect.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::data::Data;
use super::drawing::leaf;
use crate::case::Case;

pub(super) type Draw = fn(&Case) -> Data;

/// The values of the standard type that expects this.
pub(super) fn standard(expected: &str) -> Option<Draw> {
    macro_rules! by_text {
        ($($($text:literal $kind:ty),* => $data:expr;)*) => {
            match expected.trim_start_matches("a nonzero ") {
                $($($text => |case| $data(leaf::<$kind>(case).into()),)*)*
                _ => return None,
            }
        };
    }
    Some(by_text! {
        "u8" u8, "u16" u16, "u32" u32, "u64" u64, "usize" u64 => Data::Int;
        "i8" i8, "i16" i16, "i32" i32, "i64" i64, "isize" i64 => Data::Int;
        "f32" f32, "f64" f64 => Data::Float;
        "a boolean" bool => Data::Bool;
        "a character" char, "a string" String => Data::Text;
        "IPv4 address" Ipv4Addr => |address: Ipv4Addr| Data::text(address);
        "IPv6 address" Ipv6Addr => |address: Ipv6Addr| Data::text(address);
        "IP address" IpAddr => |address: IpAddr| Data::text(address);
        "IPv4 socket address" SocketAddrV4 => |address: SocketAddrV4| Data::text(address);
        "IPv6 socket address" SocketAddrV6 => |address: SocketAddrV6| Data::text(address);
        "socket address" SocketAddr => |address: SocketAddr| Data::text(address);
    })
}

pub(super) fn is_address(expected: &str) -> bool {
    expected.ends_with(" address") && standard(expected).is_some()
}

/// Whether these words name one type, and not any list or tuple.
pub(super) fn is_a_name(expected: &str) -> bool {
    let general = ["a sequence", "a map", "struct variant", "tuple variant"];
    standard(expected).is_none()
        && !general.contains(&expected)
        && !["a tuple of", "an array of", "unit"]
            .iter()
            .any(|start| expected.starts_with(start))
}

pub(super) fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}
