//! The classes of character that Unicode's algorithms, and the code that follows them, branch on.

use crate::choice::Rng;

type Class = &'static [(u32, u32)];

/// Some members of each class, as ranges with both ends included.
const CLASSES: &[Class] = &[
    // Grapheme clusters: marks, joiners, the parts of emoji and of Hangul syllables.
    &[(0x300, 0x36f), (0x20d0, 0x20e3), (0x94d, 0x94d)],
    &[(0x200c, 0x200d), (0x200d, 0x200d)],
    &[(0xfe0e, 0xfe0f), (0xe0100, 0xe0101), (0xe0061, 0xe007f)],
    &[(0x903, 0x903), (0x93e, 0x940), (0xe33, 0xe33)],
    &[(0x600, 0x605), (0x110bd, 0x110bd)],
    &[(0x1f1e6, 0x1f1ff)],
    &[(0x1f3fb, 0x1f3ff)],
    &[(0x1f446, 0x1f450), (0x1f466, 0x1f469), (0x270a, 0x270d)],
    &[(0x1f300, 0x1f3fa), (0x2764, 0x2764), (0xa9, 0xa9)],
    &[
        (0x1100, 0x115f),
        (0x1160, 0x11a7),
        (0x11a8, 0x11ff),
        (0xac00, 0xac1c),
    ],
    &[(0x915, 0x939), (0xe01, 0xe2e)],
    // Words, sentences and lines.
    &[
        (0x27, 0x27),
        (0x2c, 0x2e),
        (0x3a, 0x3b),
        (0xb7, 0xb7),
        (0x2018, 0x201d),
    ],
    &[
        (0x21, 0x21),
        (0x3f, 0x3f),
        (0x2026, 0x2026),
        (0x3001, 0x3002),
    ],
    &[
        (0x2d, 0x2d),
        (0x5f, 0x5f),
        (0xad, 0xad),
        (0x2010, 0x2015),
        (0x203f, 0x2040),
    ],
    &[
        (0xa, 0xa),
        (0xd, 0xd),
        (0xb, 0xc),
        (0x85, 0x85),
        (0x2028, 0x2029),
    ],
    &[
        (0x20, 0x20),
        (0x9, 0x9),
        (0xa0, 0xa0),
        (0x2000, 0x200b),
        (0x3000, 0x3000),
    ],
    // Case: lower, upper, title, and mappings that change the length or depend on context.
    &[(0x61, 0x7a), (0xe0, 0xf6)],
    &[(0x41, 0x5a), (0xc0, 0xd6), (0x10400, 0x10427)],
    &[
        (0x1c4, 0x1cc),
        (0x1f88, 0x1f8f),
        (0xfb00, 0xfb06),
        (0x130, 0x131),
        (0x3a3, 0x3a3),
        (0xdf, 0xdf),
    ],
    // Numbers, in ASCII and beyond.
    &[(0x30, 0x39)],
    &[
        (0x660, 0x669),
        (0xff10, 0xff19),
        (0x2160, 0x216b),
        (0xb2, 0xb3),
        (0xbc, 0xbe),
    ],
    // Direction, width and normal forms.
    &[(0x5d0, 0x5ea), (0x627, 0x64a)],
    &[(0x200e, 0x200f), (0x202a, 0x202e), (0x2066, 0x2069)],
    &[
        (0x4e00, 0x4e20),
        (0x30a1, 0x30fc),
        (0xff66, 0xff9f),
        (0x20000, 0x20010),
    ],
    &[
        (0x2126, 0x212b),
        (0x1e9b, 0x1e9e),
        (0xf900, 0xf910),
        (0x344, 0x345),
        (0xfdfa, 0xfdfb),
    ],
    // What is no text: controls, private use, noncharacters and the byte order mark.
    &[(0x0, 0x1f), (0x7f, 0x9f)],
    &[
        (0xe000, 0xe001),
        (0xfdd0, 0xfdd1),
        (0xfffc, 0xffff),
        (0xfeff, 0xfeff),
        (0x10fffe, 0x10ffff),
    ],
];

/// The first so many classes combine into clusters.
const CLUSTERING: usize = 11;

fn member(rng: &mut Rng, class: Class) -> char {
    let (first, last) = rng.pick(class);
    char::from_u32(first + rng.below((last - first + 1) as usize) as u32).unwrap_or('a')
}

pub(super) fn any_member(rng: &mut Rng) -> char {
    let class = rng.pick(CLASSES);
    member(rng, class)
}

/// A character from the few classes that `variety` leaves on, so that they meet and repeat.
pub(super) fn among_few(rng: &mut Rng, variety: u64) -> char {
    let mut swarm = Rng::from_state(variety);
    let on_offer = if swarm.one_in(2) {
        &CLASSES[..CLUSTERING]
    } else {
        CLASSES
    };
    let count = 1 + swarm.below(6);
    let mut slot = Rng::from_state(swarm.bits().wrapping_add(rng.below(count) as u64));
    let class = slot.pick(on_offer);
    member(if swarm.one_in(2) { &mut slot } else { rng }, class)
}
