//! Brings extracted values into one form, so that only real differences count.

use super::Fields;

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// The words that may stand beside an amount without changing it.
const PLAIN_WORDS: &str = "usd eur gbp jpy cny rmb chf cad aud nzd inr sek nok dkk pln czk brl mxn zar krw sgd hkd \
    us kr rs zł fr dollar dollars euro euros pound pounds yen total amount price due net gross";

/// An amount as digits with two decimals, from forms such as `$1,234.5` and `1.234,50 EUR`.
/// The currency is dropped. A last separator before exactly three digits marks thousands.
/// A number with a unit or a scale, as in `5 mg` or `$5 million`, is no amount.
#[inline]
pub fn money(text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let mut words = lower
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty());
    if text.contains(['%', '<', '>'])
        || !words.all(|word| PLAIN_WORDS.split(' ').any(|plain| plain == word))
    {
        return None;
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let start = text.find(is_digit)?;
    let end = text.rfind(is_digit)? + 1;
    let start = if text[..start].ends_with('.') && !text[..start - 1].ends_with(char::is_alphabetic)
    {
        start - 1
    } else {
        start
    };
    let number = &text[start..end];
    if !number
        .chars()
        .all(|character| is_digit(character) || ".,' \u{a0}\u{202f}".contains(character))
    {
        return None;
    }
    let is_thousands = |whole: &str, rest: &str| {
        rest.len() == 3
            && !whole.trim_start_matches('0').is_empty()
            && !(whole.contains(',') && number[whole.len()..].starts_with('.'))
    };
    let (whole, decimals) = number
        .rsplit_once(['.', ','])
        .filter(|(whole, rest)| !is_thousands(whole, rest))
        .unwrap_or((number, ""));
    let whole = whole.replace(|character| !is_digit(character), "");
    let is_negative = text[..start].contains(['-', '−', '(']);
    Some(format!(
        "{}{:0>1}.{:0<2}",
        if is_negative { "-" } else { "" },
        whole.trim_start_matches('0'),
        decimals.trim_end_matches('0')
    ))
}

#[inline]
fn days_in(month: usize, year: usize) -> usize {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + usize::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// A date as `2026-03-01`, from forms such as `1 March 2026`, `Mar 1st, 2026` and `2026/3/1`.
/// With the year last, dots mean day first. Other such forms count only if they are unambiguous.
#[inline]
pub fn date(text: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let numbers = Vec::from_iter(
        lower
            .split(|character: char| !character.is_ascii_digit())
            .filter_map(|digits| digits.parse::<usize>().ok()),
    );
    let named = lower
        .split(|character: char| !character.is_alphabetic())
        .find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1_000..=9_999, day] | &[day, year @ 1_000..=9_999]) => {
            (year, month + 1, day)
        }
        (None, &[year @ 1_000..=9_999, month, day]) => (year, month, day),
        (None, &[day, month, year @ 1_000..=9_999])
            if day > 12 || day == month || text.contains('.') =>
        {
            (year, month, day)
        }
        (None, &[month, day @ 13..=31, year @ 1_000..=9_999]) => (year, month, day),
        _ => return None,
    };
    ((1..=12).contains(&month) && (1..=days_in(month, year)).contains(&day))
        .then(|| format!("{year}-{month:02}-{day:02}"))
}

/// The fields in lower case with single spaces, and without those that say there is no value.
/// A field whose name has `date` is read as a [`date`], and one with `total`, `amount` or `price`
/// as [`money`].
#[inline]
pub fn normalised(fields: Fields) -> Fields {
    let field = |(name, value): (String, String)| {
        let name = name.trim().to_lowercase();
        let plain = Vec::from_iter(value.split_whitespace())
            .join(" ")
            .to_lowercase();
        let typed = match ["total", "amount", "price"]
            .iter()
            .any(|kind| name.contains(kind))
        {
            true => money(&plain),
            false => date(&plain).filter(|_| name.contains("date")),
        };
        (!["", "null", "none", "n/a", "unknown"].contains(&plain.as_str()))
            .then(|| (name, typed.unwrap_or(plain)))
    };
    fields.into_iter().filter_map(field).collect()
}
