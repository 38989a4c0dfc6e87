//! Packs for search engines, databases and list APIs. A result row is any type with `PartialEq`
//! that does not change with the query, so leave scores out of it.

use mt_core::compare::{self, prefix, same_elements};

use super::{
    Document, Predicate, Query, add_document, add_unrelated_document, corpora, keywords, narrow,
    predicates, queries, remove_document, reorder_documents, reorder_words,
};
use crate::sequence::concatenate;

fn without<R: PartialEq>(mut rows: Vec<R>, removed: Vec<R>) -> Vec<R> {
    rows.retain(|row| !removed.contains(row));
    rows
}

fn shared<R: PartialEq>(mut rows: Vec<R>, others: Vec<R>) -> Vec<R> {
    rows.retain(|row| others.contains(row));
    rows
}

#[inline]
fn not(predicate: Predicate) -> Predicate {
    Predicate::Not(predicate.into())
}

#[inline]
fn unknown(predicate: Predicate) -> Predicate {
    Predicate::Unknown(predicate.into())
}

#[inline]
fn both(first: Predicate, second: Predicate) -> Predicate {
    Predicate::And(first.into(), second.into())
}

crate::pack! {
    /// The first of six patterns for a request type of your own: the same rows in any order.
    pub equivalence<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, rewrite: fn(Q) -> Q) {
        for request: Q {
            /// Applies if `rewrite` changes only the order of the results.
            same_rows: same_elements(run(rewrite(request)), run(request));
        }
    }

    /// The same rows in the same order.
    pub equality<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, rewrite: fn(Q) -> Q) {
        for request: Q {
            /// Applies if `rewrite` means the same, as when it spells out a default.
            same_list: run(rewrite(request)) == run(request);
        }
    }

    /// A stricter request gives some of the rows.
    pub subset<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, restrict: fn(Q) -> Q) {
        for request: Q {
            /// Applies if the results are not cut off at a limit.
            fewer_rows: compare::subset(run(restrict(request)), run(request));
        }
    }

    /// Requests that exclude each other share no row.
    pub disjoint<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, one: fn(Q) -> Q, other: fn(Q) -> Q) {
        for request: Q {
            /// Applies if no row can meet both restrictions.
            no_shared_row: compare::disjoint(run(one(request)), run(other(request)));
        }
    }

    /// The parts of a request add up to it.
    pub complete<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, parts: fn(Q) -> Vec<Q>) {
        for request: Q {
            /// Applies if each row belongs to exactly one part.
            parts_add_up: same_elements(parts(request).into_iter().flat_map(|part| run(part)).collect::<Vec<_>>(), run(request));
        }
    }

    /// A change adds exactly the expected rows.
    pub difference<Q, R: PartialEq>(run: fn(Q) -> Vec<R>, change: fn(Q) -> Q, added: fn(Q) -> Vec<R>) {
        for request: Q {
            /// Applies if `added` gives the rows that `change` brings, and no row goes.
            adds_only_those: same_elements(run(change(request)), concatenate(run(request), added(request)));
        }
    }

    /// For a search in which every word must match.
    pub keyword_search<R: PartialEq>(search: fn(Vec<Document>, String) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), query: String in keywords(corpus) {
            /// Applies if all words must match. Skip it where any may.
            another_word_narrows: compare::subset(search(corpus, narrow(query, corpus)), search(corpus, query));
            /// Applies if the query is not a phrase.
            ignores_word_order: same_elements(search(corpus, reorder_words(query)), search(corpus, query));
            /// Applies if rows are known by id, and not by position.
            ignores_document_order: same_elements(search(reorder_documents(corpus), query), search(corpus, query));
            /// Applies to the set of matches, though scores may move.
            ignores_an_unrelated_document: same_elements(search(add_unrelated_document(corpus), query), search(corpus, query));
            /// Applies if the results are not cut off at a limit.
            removal_adds_no_match: compare::subset(search(remove_document(corpus), query), search(corpus, query));
            /// Applies if equal texts are not merged.
            finds_a_new_match: search(add_document(corpus, query), query).len() == search(corpus, query).len() + 1;
        }
    }

    /// For a search with AND, OR and NOT.
    pub boolean_search<R: PartialEq>(search: fn(Vec<Document>, Query) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), a: Query in queries(corpus), b: Query in queries(corpus) {
            /// Applies if all matches are returned.
            and_intersects: same_elements(search(corpus, a.and(b)), shared(search(corpus, a), search(corpus, b)));
            /// Applies if all matches are returned, each once.
            or_unites: same_elements(search(corpus, a.or(b)), concatenate(search(corpus, a), without(search(corpus, b), search(corpus, a))));
            /// Applies if all matches are returned.
            not_subtracts: same_elements(search(corpus, a.and_not(b)), without(search(corpus, a), search(corpus, b)));
            /// Applies to the set of matches, though scores may move.
            ignores_an_unrelated_document: same_elements(search(add_unrelated_document(corpus), a), search(corpus, a));
        }
    }

    /// For a filter that keeps the rows with `low <= price < high`.
    pub range_filter<R: PartialEq>(filter: fn(Vec<Document>, i64, i64) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), low: i64 in -6..=10, middle: i64 in low..=10, high: i64 in middle..=10 {
            /// Applies to every range filter.
            wider_keeps_more: compare::subset(filter(corpus, low, middle), filter(corpus, low, high));
            /// Applies if the lower end is included and the upper one is not.
            halves_add_up: same_elements(concatenate(filter(corpus, low, middle), filter(corpus, middle, high)), filter(corpus, low, high));
        }
    }

    /// For results that come in pages, given an offset and a limit.
    pub paging<R: PartialEq>(page: fn(Vec<Document>, String, usize, usize) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), query: String in keywords(corpus), offset: usize in 0..3, size: usize in 1..4 {
            /// Applies if the order is total, so that ties do not move between pages.
            pages_join_up: concatenate(page(corpus, query, offset, size), page(corpus, query, offset + size, size)) == page(corpus, query, offset, 2 * size);
            /// Applies to all paging: there is nothing after the last row.
            ends: page(corpus, query, corpus.len() + offset, size).len() == 0;
        }
    }

    /// For a search that can sort by price, ascending or descending.
    pub sort_order<R: PartialEq>(search: fn(Vec<Document>, String, bool) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), query: String in keywords(corpus) {
            /// Applies if all matches are returned, those with no price too.
            keeps_the_set: same_elements(search(corpus, query, true), search(corpus, query, false));
        }
    }

    /// For a search that gives its best `k` rows.
    pub top_k<R: PartialEq>(top: fn(Vec<Document>, String, usize) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), query: String in keywords(corpus), k: usize in 1..5, more: usize in 1..8 {
            /// Applies to an exact search that breaks ties the same way each time.
            is_a_prefix: prefix(top(corpus, query, k), top(corpus, query, k + more));
            /// Applies if rows are filtered before they are cut off.
            is_full: top(corpus, query, k).len() == top(corpus, query, corpus.len()).len().min(k);
        }
    }

    /// For the rows that meet a condition, where a comparison with a missing value is unknown.
    pub predicate_partition<R: PartialEq>(select: fn(Vec<Document>, Predicate) -> Vec<R>) {
        for corpus: Vec<Document> in corpora(), p: Predicate in predicates(), q: Predicate in predicates() {
            /// Applies to three-valued logic: each row is true, false or unknown.
            three_parts_add_up: same_elements(concatenate(concatenate(select(corpus, p), select(corpus, not(p))), select(corpus, unknown(p))), select(corpus, Predicate::All));
            /// Applies to three-valued logic too.
            ignores_double_negation: same_elements(select(corpus, not(not(p))), select(corpus, p));
            /// Applies to every conjunction.
            and_intersects: same_elements(select(corpus, both(p, q)), shared(select(corpus, p), select(corpus, q)));
        }
    }
}
