//! Addresses and arrays of bytes, which get the edges and the neighbours of the numbers they are.

use std::cmp::Ordering;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::case::Case;
use crate::choice::{Choice, Rng, Role};
use crate::generate::{Generate, Leaf, Lengths, in_running_case, lists};

/// Loopback, private, link-local and multicast: the start of each block, and its prefix length.
const IPV4_BLOCKS: [([u8; 2], u32); 6] = [
    ([127, 0], 8),
    ([10, 0], 8),
    ([172, 16], 12),
    ([192, 168], 16),
    ([169, 254], 16),
    ([224, 0], 4),
];
/// Link-local, unique local, multicast and global.
const IPV6_BLOCKS: [u128; 4] = [0xfe80, 0xfc00, 0xff02, 0x2001];

fn encode_list<T: Leaf>(values: &[T]) -> Choice {
    lists::encode_list(values, values.len())
}

fn decode_list<T: Leaf, const N: usize>(choice: &Choice) -> [T; N] {
    std::array::from_fn(|index| T::decode(choice.item(index)))
}

fn variant(is_second: bool, value: Choice) -> Choice {
    Choice::group(vec![is_second.encode(), value])
}

/// Half of the lists are runs and clusters, as lists of numbers are.
fn elements<T: Leaf + From<N>, N: Leaf>(rng: &mut Rng, len: usize) -> Vec<T> {
    if rng.one_in(2) {
        return lists::elements(rng, len);
    }
    N::random_elements(rng, len)
        .into_iter()
        .map(T::from)
        .collect()
}

fn nudged<N: Leaf>(mut number: N, rng: &mut Rng) -> N {
    number.nudge(rng);
    number
}

impl Leaf for Ipv4Addr {
    fn random(rng: &mut Rng) -> Self {
        let number = u32::random(rng);
        if !rng.one_in(3) {
            return number.into();
        }
        let ([a, b], prefix) = rng.pick(&IPV4_BLOCKS);
        (u32::from_be_bytes([a, b, 0, 0]) | number & (u32::MAX >> prefix)).into()
    }

    fn nudge(&mut self, rng: &mut Rng) {
        *self = nudged(self.to_bits(), rng).into();
    }

    fn encode(&self) -> Choice {
        Choice::group(vec![
            encode_list(&self.octets()),
            Choice::int(0, 0, 0, Role::Number),
        ])
    }

    /// In stored choices, an odd second number puts the address in a block.
    fn decode(choice: &Choice) -> Self {
        let mut octets: [u8; 4] = decode_list(choice.item(0));
        let block = usize::from(u8::decode(choice.item(1)));
        if block % 2 == 1 {
            let (start, prefix) = IPV4_BLOCKS[block / 2 % IPV4_BLOCKS.len()];
            let len = prefix.div_ceil(8) as usize;
            octets[..len].copy_from_slice(&start[..len]);
        }
        octets.into()
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
        elements::<_, u32>(rng, len)
    }
}

impl Leaf for Ipv6Addr {
    fn random(rng: &mut Rng) -> Self {
        match rng.below(8) {
            0 | 1 => Ipv4Addr::random(rng).to_ipv6_mapped(),
            2 => (rng.pick(&IPV6_BLOCKS) << 112 | u128::random(rng) & (u128::MAX >> 16)).into(),
            // Runs of zeros and short groups, which its text leaves out.
            3 | 4 => Self::from(std::array::from_fn::<u16, 8, _>(|_| u16::random(rng))),
            _ => u128::random(rng).into(),
        }
    }

    fn nudge(&mut self, rng: &mut Rng) {
        *self = nudged(self.to_bits(), rng).into();
    }

    fn encode(&self) -> Choice {
        match self.to_ipv4_mapped() {
            Some(mapped) => variant(true, mapped.encode()),
            None => variant(false, encode_list(&self.segments())),
        }
    }

    fn decode(choice: &Choice) -> Self {
        if bool::decode(choice.item(0)) {
            Ipv4Addr::decode(choice.item(1)).to_ipv6_mapped()
        } else {
            decode_list::<u16, 8>(choice.item(1)).into()
        }
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
        elements::<_, u128>(rng, len)
    }
}

impl Leaf for IpAddr {
    fn random(rng: &mut Rng) -> Self {
        if rng.one_in(3) {
            Self::V6(Leaf::random(rng))
        } else {
            Self::V4(Leaf::random(rng))
        }
    }

    fn nudge(&mut self, rng: &mut Rng) {
        match self {
            Self::V4(address) => address.nudge(rng),
            Self::V6(address) => address.nudge(rng),
        }
    }

    fn encode(&self) -> Choice {
        match self {
            Self::V4(address) => variant(false, address.encode()),
            Self::V6(address) => variant(true, address.encode()),
        }
    }

    fn decode(choice: &Choice) -> Self {
        if bool::decode(choice.item(0)) {
            Self::V6(Leaf::decode(choice.item(1)))
        } else {
            Self::V4(Leaf::decode(choice.item(1)))
        }
    }

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn random_elements(rng: &mut Rng, len: usize) -> Vec<Self> {
        elements::<_, Ipv4Addr>(rng, len)
    }
}

/// An array that is in most cases a number, of either byte order.
#[derive(Clone)]
pub(crate) struct Bytes<const N: usize>(pub [u8; N]);

impl<const N: usize> Bytes<N> {
    /// Edits the bytes from the lowest up, if they are a number in this case.
    fn as_number(&mut self, rng: &mut Rng, edit: fn(&mut [u8], &mut Rng)) -> bool {
        let form = rng.themed(N as u64).below(if N < 2 { 1 } else { 8 });
        let is_big_endian = form > 4;
        if form < 3 {
            return false;
        }
        let flip = |bytes: &mut [u8]| is_big_endian.then(|| bytes.reverse());
        flip(&mut self.0);
        edit(&mut self.0, rng);
        flip(&mut self.0);
        true
    }
}

/// Adds 1 or takes it away, with a carry.
fn step(bytes: &mut [u8], rng: &mut Rng) {
    let change = rng.pick(&[1, -1]);
    for byte in bytes {
        let carries;
        (*byte, carries) = byte.overflowing_add_signed(change);
        if !carries {
            return;
        }
    }
}

/// Near zero, the largest number or a power of two.
fn edge(bytes: &mut [u8], rng: &mut Rng) {
    let bit = rng.below(8 * bytes.len());
    match rng.below(4) {
        0 => bytes[bit / 8] = 1 << (bit % 8),
        1 => bytes[bytes.len() - 1] = 0x80,
        2 => bytes.fill(0xff),
        _ => bytes[0] = u8::random(rng),
    }
    if rng.one_in(2) {
        step(bytes, rng);
    }
}

impl<const N: usize> Leaf for Bytes<N> {
    fn random(rng: &mut Rng) -> Self {
        let mut bytes = Self([0; N]);
        if rng.one_in(3) || !bytes.as_number(rng, edge) {
            bytes.0.copy_from_slice(&lists::list(rng, N));
        }
        bytes
    }

    fn nudge(&mut self, rng: &mut Rng) {
        if !self.as_number(rng, step) && N > 0 {
            self.0[rng.below(N)].nudge(rng);
        }
    }

    fn encode(&self) -> Choice {
        encode_list(&self.0)
    }

    fn decode(choice: &Choice) -> Self {
        Self(decode_list(choice))
    }
}

macro_rules! leaves {
    ($([$($generics:tt)*] $leaf:ty;)*) => {$(
        impl<$($generics)*> Generate for $leaf {
            fn generate() -> Self {
                in_running_case()
            }

            #[inline]
            fn build(case: &Case) -> Self {
                let random = |rng: &mut Rng, nudge| match Self::random(rng) {
                    value if nudge => nudged(value, rng),
                    value => value,
                };
                case.chooser.choose(random, Self::decode, Self::encode)
            }

            #[inline]
            fn build_list(case: &Case, lengths: Lengths) -> Vec<Self> {
                lists::of_leaves(case, lengths)
            }

            fn order(&self, other: &Self) -> Ordering {
                Leaf::order(self, other)
            }
        }
    )*};
}

leaves! { [] Ipv4Addr; [] Ipv6Addr; [] IpAddr; [const N: usize] Bytes<N>; }
