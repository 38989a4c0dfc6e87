//! Every standard pack. The lock file holds their relations, parameters and inputs by name.

macro_rules! proofs {
    ($domain:ident: $($pack:ident $(<$($types:ty),*>)? ($($right:tt)*) $(, $(<$($wrong_types:ty),*>)? ($($wrong:tt)*))+;)*) => {
        metamorphic::metamorphic! { $(#[mt(cases = 30, seed = 1)] $pack: use metamorphic::packs::$domain::$pack $(::<$($types),*>)? ($($right)*);)* }
    };
}

mod audio;
mod extraction;
mod general;
mod graph;
mod image;
mod learning;
mod numeric;
mod search;
mod sequence;
mod set;
mod text;
mod traces;
