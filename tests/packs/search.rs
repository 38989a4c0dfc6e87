use metamorphic::search::{Document, Predicate, Query};

type Request = (Vec<u8>, u8);

fn below((rows, limit): &Request) -> Vec<u8> {
    rows.iter().copied().filter(|row| row < limit).collect()
}

fn first_two(request: &Request) -> Vec<u8> {
    below(request).into_iter().take(2).collect()
}

fn backwards((rows, _): &mut Request) {
    rows.reverse();
}

fn keeping((rows, limit): Request, remainder: u8) -> Request {
    (
        rows.into_iter()
            .filter(|row| row % 2 == remainder)
            .collect(),
        limit,
    )
}

fn or_zero(request: &Request) -> Vec<u8> {
    Some(below(request))
        .filter(|rows| !rows.is_empty())
        .unwrap_or(vec![0])
}

fn with_hidden_row((rows, limit): &mut Request) {
    rows.insert(0, *limit);
}

fn cut_before_filtering((rows, limit): &Request) -> Vec<u8> {
    below(&(rows.iter().copied().take(2).collect(), *limit))
}

fn doubled((rows, _): &mut Request) {
    rows.extend(rows.clone());
}

fn ids(corpus: &[Document], matches: impl Fn(&Document) -> bool) -> Vec<u64> {
    corpus
        .iter()
        .filter(|document| matches(document))
        .map(|document| document.id)
        .collect()
}

fn has(document: &Document, word: &str) -> bool {
    document.text.split(' ').any(|own| own == word)
}

fn search(corpus: &[Document], query: &str) -> Vec<u64> {
    ids(corpus, |document| {
        query.split(' ').all(|word| has(document, word))
    })
}

fn last_word_only(corpus: &[Document], query: &str) -> Vec<u64> {
    search(corpus, query.rsplit(' ').next().unwrap())
}

fn first_segment(corpus: &[Document]) -> &[Document] {
    &corpus[..corpus.len().min(4)]
}

fn matches(document: &Document, query: &Query) -> bool {
    match query {
        Query::Word(word) => has(document, word),
        Query::And(a, b) => matches(document, a) && matches(document, b),
        Query::Or(a, b) => matches(document, a) || matches(document, b),
        Query::AndNot(a, b) => matches(document, a) && !matches(document, b),
    }
}

fn boolean(corpus: &[Document], query: &Query) -> Vec<u64> {
    ids(corpus, |document| matches(document, query))
}

fn between(corpus: &[Document], low: i64, high: i64) -> Vec<u64> {
    ids(corpus, |document| {
        document
            .price
            .is_some_and(|price| (low..high).contains(&price))
    })
}

fn page(rows: Vec<u64>, offset: usize, limit: usize) -> Vec<u64> {
    rows.into_iter().skip(offset).take(limit).collect()
}

fn by_price(mut corpus: Vec<Document>, query: &str, descending: bool) -> Vec<u64> {
    corpus.sort_by_key(|document| {
        document
            .price
            .map(|price| if descending { -price } else { price })
    });
    search(&corpus, query)
}

fn truth(predicate: &Predicate, price: Option<i64>, two_valued: bool) -> Option<bool> {
    let of = |inner| truth(inner, price, two_valued);
    match predicate {
        Predicate::All => Some(true),
        Predicate::Below(limit) => price.map(|price| price < *limit),
        Predicate::Equals(wanted) => price.map(|price| price == *wanted),
        Predicate::And(a, b) if of(a) == Some(false) || of(b) == Some(false) => Some(false),
        Predicate::And(a, b) => of(a).and(of(b)),
        Predicate::Not(inner) if two_valued => Some(of(inner).is_some_and(|truth| !truth)),
        Predicate::Not(inner) => of(inner).map(|truth| !truth),
        Predicate::Unknown(inner) => Some(of(inner).is_none()),
    }
}

fn select(corpus: &[Document], predicate: &Predicate, two_valued: bool) -> Vec<u64> {
    ids(corpus, |document| {
        truth(predicate, document.price, two_valued) == Some(true)
    })
}

proofs! { search:
    equivalence (below, backwards), (first_two, backwards);
    equality (below, with_hidden_row), (cut_before_filtering, with_hidden_row);
    subset (below, |request| keeping(request, 0)), (first_two, |request| keeping(request, 0));
    disjoint (below, |request| keeping(request, 0), |request| keeping(request, 1)), (or_zero, |request| keeping(request, 0), |request| keeping(request, 1));
    complete (below, |request| vec![keeping(request, 0), keeping(request, 1)]), (first_two, |request| vec![keeping(request, 0), keeping(request, 1)]);
    difference (below, doubled, below), (first_two, doubled, below);
    keyword_search (search), (last_word_only), (|corpus, query| search(first_segment(corpus), query));
    boolean_search (boolean), (|corpus, query| page(boolean(corpus, query), 0, 2)), (|corpus, query| boolean(first_segment(corpus), query));
    range_filter (between), (|corpus, low, high| between(corpus, low, high + 1)), (|corpus, low, high| between(corpus, low, high.abs()));
    paging (|corpus, query, offset, limit| page(search(corpus, query), offset, limit)), (|corpus, query, offset, limit| page(search(corpus, query), offset.min(1), limit));
    sort_order (by_price), (|corpus, query, descending| page(by_price(corpus, query, descending), 0, 2));
    top_k (|corpus, query, k| page(search(corpus, query), 0, k)), (|corpus, query, k| by_price(corpus[..k.min(corpus.len())].to_vec(), query, true));
    predicate_partition (|corpus, p| select(corpus, p, false)), (|corpus, p| select(corpus, p, true)), (|corpus, p| page(select(corpus, p, false), 0, 2));
}
