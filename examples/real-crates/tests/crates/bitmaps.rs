//! roaring's compressed sets, which the packs build and read through `FromIterator` and `IntoIterator`.

use metamorphic::prelude::*;
use roaring::{RoaringBitmap, RoaringTreemap};

fn union(a: RoaringBitmap, b: RoaringBitmap) -> RoaringBitmap {
    a | b
}

fn intersection(a: RoaringBitmap, b: RoaringBitmap) -> RoaringBitmap {
    a & b
}

fn difference(a: RoaringBitmap, b: RoaringBitmap) -> RoaringBitmap {
    a - b
}

fn either(a: RoaringTreemap, b: RoaringTreemap) -> RoaringTreemap {
    a ^ b
}

/// Ranges reach the bitset and run containers, which a few scattered numbers do not.
fn dense() -> impl Strategy<Value = RoaringBitmap> {
    (vec((0..200_000u32, 0..70_000u32), 0..4), any::<bool>()).prop_map(|(ranges, is_optimised)| {
        let mut bitmap = RoaringBitmap::new();
        ranges
            .into_iter()
            .for_each(|(start, len)| _ = bitmap.insert_range(start..start + len));
        if is_optimised {
            _ = bitmap.optimize()
        } else {
            _ = bitmap.remove_run_compression()
        }
        bitmap
    })
}

fn save(bitmap: RoaringBitmap) -> Vec<u8> {
    let mut bytes = Vec::new();
    bitmap.serialize_into(&mut bytes).unwrap();
    bytes
}

metamorphic! {
    use packs::set::union(union);
    use packs::set::intersection(intersection);
    use packs::set::difference(difference);
    use packs::set::symmetric_difference(either);
    use packs::set::algebra(union, intersection, difference);
    membership: use packs::set::membership(|items: Vec<u32>| RoaringBitmap::from_iter(items), RoaringBitmap::contains);
    cardinality: use packs::set::cardinality(|items: Vec<u64>| RoaringTreemap::from_iter(items).len() as usize);
    #[mt(cases = 64)]
    dense_union: use packs::set::merge(union, a in dense(), b in dense(), c in dense());
    #[mt(cases = 64)]
    dense_intersection: use packs::set::merge(intersection, a in dense(), b in dense(), c in dense());
    #[mt(cases = 64)]
    saved: use packs::general::round_trip(save, |bytes| RoaringBitmap::deserialize_from(&bytes[..]).unwrap(), x in dense());
}
