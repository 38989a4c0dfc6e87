//! Every public function of the standard domains, behind the signature that it was released with.
#![allow(unused_imports)]

mod answers {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, answers::*};

    fn tokens(a: &str) -> Vec<String> { metamorphic::answers::tokens(a) }
    fn same_text(a: &str, b: &str) -> Verdict { metamorphic::answers::same_text(a, b) }
    fn token_overlap(a: &str, b: &str, c: f64) -> Verdict { metamorphic::answers::token_overlap(a, b, c) }
    fn similar(a: &str, b: &str, c: impl Fn(&str) -> Vec<f32>, d: f64) -> Verdict { metamorphic::answers::similar(a, b, c, d) }
    fn rank_agreement<T: PartialEq + Debug>(a: &[T], b: &[T], c: f64) -> Verdict { metamorphic::answers::rank_agreement(a, b, c) }
    fn same_json(a: impl ToString, b: impl ToString, c: &[&str]) -> Verdict { metamorphic::answers::same_json(a, b, c) }
}

mod audio {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, audio::*};

    fn gain(a: Audio, b: f64) -> Audio { metamorphic::audio::gain(a, b) }
    fn speed(a: Audio, b: f64) -> Audio { metamorphic::audio::speed(a, b) }
    fn pitch(a: Audio, b: f64) -> Audio { metamorphic::audio::pitch(a, b) }
    fn leading_silence(a: Audio, b: f64) -> Audio { metamorphic::audio::leading_silence(a, b) }
    fn add_noise(a: Audio, b: f64) -> Audio { metamorphic::audio::add_noise(a, b) }
    fn beeps() -> Gen<Audio> { metamorphic::audio::beeps() }
}

mod calls {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, calls::*};

    fn stubbed() { metamorphic::calls::stubbed() }
}

mod extraction {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, extraction::*};

    fn replace_total(a: Invoice) -> Invoice { metamorphic::extraction::replace_total(a) }
    fn remove_supplier_id(a: Invoice) -> Invoice { metamorphic::extraction::remove_supplier_id(a) }
    fn add_blank_lines(a: &str) -> String { metamorphic::extraction::add_blank_lines(a) }
    fn add_decoration(a: &str) -> String { metamorphic::extraction::add_decoration(a) }
    fn money(a: &str) -> Option<String> { metamorphic::extraction::money(a) }
    fn date(a: &str) -> Option<String> { metamorphic::extraction::date(a) }
    fn normalised(a: Fields) -> Fields { metamorphic::extraction::normalised(a) }
}

mod fixtures {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, fixtures::*};

    fn csv(a: impl AsRef<Path>) -> Vec<Fixture> { metamorphic::fixtures::csv(a) }
    fn json_lines(a: impl AsRef<Path>) -> Vec<Fixture> { metamorphic::fixtures::json_lines(a) }
    fn folder(a: impl AsRef<Path>) -> Vec<Fixture> { metamorphic::fixtures::folder(a) }
    fn texts(a: Vec<Fixture>) -> Gen<String> { metamorphic::fixtures::texts(a) }
}

mod general {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, general::*};

    fn compose<A, B, C>(a: impl Fn(A) -> B, b: impl Fn(B) -> C) -> impl Fn(A) -> C { metamorphic::general::compose(a, b) }
    fn chain<T: Debug>(a: T, b: &[Step<T>]) -> T { metamorphic::general::chain(a, b) }
}

mod graph {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, graph::*};

    fn relabelling<K: Kind>(a: &GraphOf<K>) -> Gen<Relabelling> { metamorphic::graph::relabelling(a) }
    fn relabel<K: Kind>(a: GraphOf<K>, b: &Relabelling) -> GraphOf<K> { metamorphic::graph::relabel(a, b) }
    fn reorder_edges<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::reorder_edges(a) }
    fn reverse_edges<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::reverse_edges(a) }
    fn add_edge<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::add_edge(a) }
    fn remove_edge<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::remove_edge(a) }
    fn add_node<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::add_node(a) }
    fn remove_node<K: Kind>(a: GraphOf<K>, b: Node) -> GraphOf<K> { metamorphic::graph::remove_node(a, b) }
    fn subdivide<K: Kind>(a: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::subdivide(a) }
    fn scale_weights<K: Kind>(a: GraphOf<K>, b: u32) -> GraphOf<K> { metamorphic::graph::scale_weights(a, b) }
    fn disjoint_union<K: Kind>(a: GraphOf<K>, b: GraphOf<K>) -> GraphOf<K> { metamorphic::graph::disjoint_union(a, b) }
}

mod image {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, image::*};

    fn flip(a: Image) -> Image { metamorphic::image::flip(a) }
    fn shift(a: Image, b: i32, c: i32) -> Image { metamorphic::image::shift(a, b, c) }
    fn rotate(a: Image, b: f64) -> Image { metamorphic::image::rotate(a, b) }
    fn crop(a: Image, b: f64) -> Image { metamorphic::image::crop(a, b) }
    fn perspective(a: Image, b: f64) -> Image { metamorphic::image::perspective(a, b) }
    fn brighten(a: Image, b: i8) -> Image { metamorphic::image::brighten(a, b) }
    fn add_noise(a: Image, b: u8) -> Image { metamorphic::image::add_noise(a, b) }
    fn add_object(a: Image, b: Square, c: u8) -> Image { metamorphic::image::add_object(a, b, c) }
    fn remove_object(a: Image, b: Square) -> Image { metamorphic::image::remove_object(a, b) }
    fn scenes() -> Gen<Image> { metamorphic::image::scenes() }
}

mod learning {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, learning::*};

    fn blobs() -> Gen<Vec<Example>> { metamorphic::learning::blobs() }
    fn orders(a: usize) -> Gen<Vec<usize>> { metamorphic::learning::orders(a) }
    fn permute<T: Clone>(a: &[T], b: &[usize]) -> Vec<T> { metamorphic::learning::permute(a, b) }
    fn points(a: &[Example]) -> Vec<Point> { metamorphic::learning::points(a) }
    fn permute_features(a: Vec<Example>, b: &[usize]) -> Vec<Example> { metamorphic::learning::permute_features(a, b) }
    fn rename_classes(a: Vec<Example>, b: &[usize]) -> Vec<Example> { metamorphic::learning::rename_classes(a, b) }
    fn scale_features(a: Vec<Example>, b: f64) -> Vec<Example> { metamorphic::learning::scale_features(a, b) }
    fn rotate_points(a: Vec<Point>, b: f64) -> Vec<Point> { metamorphic::learning::rotate_points(a, b) }
    fn ratings() -> Gen<Vec<Rating>> { metamorphic::learning::ratings() }
    fn add_twin(a: Vec<Rating>, b: u32, c: u32) -> Vec<Rating> { metamorphic::learning::add_twin(a, b, c) }
}

mod numeric {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, numeric::*};

    fn matrices(a: usize, b: usize) -> Gen<Matrix> { metamorphic::numeric::matrices(a, b) }
    fn transpose(a: Matrix) -> Matrix { metamorphic::numeric::transpose(a) }
    fn permute_rows(a: Matrix, b: &[usize]) -> Matrix { metamorphic::numeric::permute_rows(a, b) }
    fn permute_columns(a: Matrix, b: &[usize]) -> Matrix { metamorphic::numeric::permute_columns(a, b) }
    fn negate<N: Numeric<Scalar: Number>>(a: N) -> N { metamorphic::numeric::negate(a) }
    fn shift<N: Numeric<Scalar: Number>>(a: N, b: N::Scalar) -> N { metamorphic::numeric::shift(a, b) }
    fn scale<N: Numeric<Scalar: Number>>(a: N, b: N::Scalar) -> N { metamorphic::numeric::scale(a, b) }
    fn perturb<N: Numeric<Scalar: Number>>(a: N) -> N { metamorphic::numeric::perturb(a) }
    fn eighths(a: u32) -> Gen<f64> { metamorphic::numeric::eighths(a) }
    fn samples(a: impl Into<SizeRange>) -> Gen<Vec<f64>> { metamorphic::numeric::samples(a) }
    fn operands<T: 'static>() -> Gen<T> { metamorphic::numeric::operands() }
    fn moderate<T: 'static>() -> Gen<T> { metamorphic::numeric::moderate() }
}

mod search {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, search::*};

    fn corpora() -> Gen<Vec<Document>> { metamorphic::search::corpora() }
    fn add_document(a: Vec<Document>, b: &str) -> Vec<Document> { metamorphic::search::add_document(a, b) }
    fn add_unrelated_document(a: Vec<Document>) -> Vec<Document> { metamorphic::search::add_unrelated_document(a) }
    fn remove_document(a: Vec<Document>) -> Vec<Document> { metamorphic::search::remove_document(a) }
    fn reorder_documents(a: Vec<Document>) -> Vec<Document> { metamorphic::search::reorder_documents(a) }
    fn queries(a: &[Document]) -> Gen<Query> { metamorphic::search::queries(a) }
    fn keywords(a: &[Document]) -> Gen<String> { metamorphic::search::keywords(a) }
    fn narrow(a: &str, b: &[Document]) -> String { metamorphic::search::narrow(a, b) }
    fn widen(a: &str) -> String { metamorphic::search::widen(a) }
    fn reorder_words(a: &str) -> String { metamorphic::search::reorder_words(a) }
    fn predicates() -> Gen<Predicate> { metamorphic::search::predicates() }
}

mod sequence {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, sequence::*};

    fn shuffle<S: Sequence>(a: S) -> S::Owned { metamorphic::sequence::shuffle(a) }
    fn reverse<S: Sequence>(a: S) -> S::Owned { metamorphic::sequence::reverse(a) }
    fn rotate<S: Sequence>(a: S) -> S::Owned { metamorphic::sequence::rotate(a) }
    fn concatenate<S: Sequence, T: Sequence<Item = S::Item>>(a: S, b: T) -> S::Owned { metamorphic::sequence::concatenate(a, b) }
    fn chunk<S: Sequence>(a: S) -> Vec<S::Owned> { metamorphic::sequence::chunk(a) }
}

mod set {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, set::*};

    fn insert<S: IntoIterator<Item = T> + FromIterator<T>, T>(a: S, b: T) -> S { metamorphic::set::insert(a, b) }
    fn remove<S: IntoIterator<Item = T> + FromIterator<T>, T: PartialEq>(a: S, b: T) -> S { metamorphic::set::remove(a, b) }
    fn remove_any<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(a: S) -> S { metamorphic::set::remove_any(a) }
    fn duplicate<T: Clone>(a: Vec<T>) -> Vec<T> { metamorphic::set::duplicate(a) }
    fn split<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(a: S) -> (S, S) { metamorphic::set::split(a) }
    fn subset_of<S: IntoIterator<Item = T> + FromIterator<T>, T: Ord>(a: S) -> S { metamorphic::set::subset_of(a) }
}

mod text {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, text::*};

    fn template(a: &str, b: &[(&str, &[&str])]) -> Gen<String> { metamorphic::text::template(a, b) }
    fn nonsense() -> Gen<String> { metamorphic::text::nonsense() }
    fn synonym(a: &str) -> String { metamorphic::text::synonym(a) }
    fn contraction(a: &str) -> String { metamorphic::text::contraction(a) }
    fn typo(a: &str) -> String { metamorphic::text::typo(a) }
    fn change_case(a: &str) -> String { metamorphic::text::change_case(a) }
    fn change_punctuation(a: &str) -> String { metamorphic::text::change_punctuation(a) }
    fn change_whitespace(a: &str) -> String { metamorphic::text::change_whitespace(a) }
    fn add_irrelevant_sentence(a: &str) -> String { metamorphic::text::add_irrelevant_sentence(a) }
    fn swap_clauses(a: &str) -> String { metamorphic::text::swap_clauses(a) }
    fn negate(a: &str) -> String { metamorphic::text::negate(a) }
    fn intensify(a: &str) -> String { metamorphic::text::intensify(a) }
    fn swap(a: &str, b: &WordList) -> String { metamorphic::text::swap(a, b) }
}

mod traces {
    use std::{fmt::Debug, path::Path};
    use metamorphic::{Verdict, generate::Gen, proptest::collection::SizeRange, traces::*};

    fn keeps_happens_before<E: PartialEq + Debug>(a: &[E], b: &[E], c: impl Fn(&E, &E) -> bool) -> Verdict { metamorphic::traces::keeps_happens_before(a, b, c) }
    fn swap_independent<C>(a: Vec<C>, b: impl Fn(&C, &C) -> bool) -> Vec<C> { metamorphic::traces::swap_independent(a, b) }
    fn retry<C: Clone>(a: Vec<C>) -> Vec<C> { metamorphic::traces::retry(a) }
}
