//! tantivy, with a fresh index in memory for each call.

use metamorphic::prelude::*;
use metamorphic::search::Document;
use tantivy::collector::{Collector, DocSetCollector, TopDocs};
use tantivy::query::QueryParser;
use tantivy::schema::{FAST, INDEXED, Schema, TEXT};
use tantivy::{DocAddress, Index, Order, SingleSegmentIndexWriter, TantivyDocument, doc};

fn collect<C: Collector>(
    corpus: &[Document],
    query: &str,
    collector: C,
) -> tantivy::Result<C::Fruit> {
    let mut schema = Schema::builder();
    let text = schema.add_text_field("text", TEXT);
    let price = schema.add_i64_field("price", INDEXED | FAST);
    let mut writer = SingleSegmentIndexWriter::new(Index::create_in_ram(schema.build()), 1 << 15)?;
    for document in corpus {
        let mut row: TantivyDocument = doc!(text => document.text.as_str());
        document
            .price
            .iter()
            .for_each(|amount| row.add_i64(price, *amount));
        writer.add_document(row)?;
    }
    let index = writer.finalize()?;
    let mut parser = QueryParser::for_index(&index, vec![text]);
    parser.set_conjunction_by_default();
    index
        .reader()?
        .searcher()
        .search(&parser.parse_query(query)?, &collector)
}

/// The index has one segment, so an address is a position in the corpus.
fn ids(corpus: &[Document], hits: impl IntoIterator<Item = DocAddress>) -> Vec<u64> {
    hits.into_iter()
        .map(|hit| corpus[hit.doc_id as usize].id)
        .collect()
}

fn search(corpus: &[Document], query: &str) -> Vec<u64> {
    let mut found = ids(corpus, collect(corpus, query, DocSetCollector).unwrap());
    found.sort_unstable();
    found
}

fn page(corpus: &[Document], query: &str, offset: usize, limit: usize) -> Vec<u64> {
    let hits = collect(corpus, query, TopDocs::with_limit(limit).and_offset(offset)).unwrap();
    ids(corpus, hits.into_iter().map(|(_, hit)| hit))
}

fn by_price(corpus: &[Document], query: &str, is_ascending: bool) -> Vec<u64> {
    let order = if is_ascending {
        Order::Asc
    } else {
        Order::Desc
    };
    let hits = collect(
        corpus,
        query,
        TopDocs::with_limit(corpus.len()).order_by_fast_field::<i64>("price", order),
    );
    ids(corpus, hits.unwrap().into_iter().map(|(_, hit)| hit))
}

fn priced(corpus: &[Document], low: i64, high: i64) -> Vec<u64> {
    search(corpus, &format!("price:[{low} TO {high}}}"))
}

metamorphic! {
    #[mt(cases = 64)]
    keywords: use packs::search::keyword_search(search);
    #[mt(cases = 64)]
    boolean: use packs::search::boolean_search(|corpus, query: String| search(&corpus, &query));
    #[mt(cases = 64)]
    use packs::search::range_filter(priced);
    #[mt(cases = 64)]
    use packs::search::paging(page);
    #[mt(cases = 64)]
    top: use packs::search::top_k(|corpus, query, k| page(&corpus, &query, 0, k));
    #[mt(cases = 64)]
    use packs::search::sort_order(by_price);
}
