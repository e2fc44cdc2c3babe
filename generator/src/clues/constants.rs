//! Works out the constants in a program, such as `1e9 + 7` and `(1 << 20) - 1`.

/// Brackets any deeper hold no constant that a person wrote.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Number(i128),
    Shift,
    Plus,
    Minus,
    Times,
    Power,
    Open,
    Close,
    Other,
}

/// A whole number in any base, with or without separators, an exponent and a suffix for its type.
pub(super) fn number(literal: &str) -> Option<i128> {
    let literal = literal.replace(['_', '\''], "").to_ascii_lowercase();
    let digits = literal.split(['u', 'l', 'i', 'n']).next()?;
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(digits) = digits.strip_prefix(prefix) {
            return i128::from_str_radix(digits, radix).ok();
        }
    }
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
    format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)
}

/// The value of each longest constant expression, in order.
pub(super) fn values(mut tokens: &[Token]) -> Vec<i64> {
    let mut values = Vec::new();
    while !tokens.is_empty() {
        match expression(tokens, 0, 0) {
            Some((value, rest)) => {
                values.extend(i64::try_from(value).ok());
                tokens = rest;
            }
            None => tokens = &tokens[1..],
        }
    }
    values
}

/// The constant that the tokens start with, as far as its operators bind at least so tightly, and the rest.
fn expression(tokens: &[Token], least_binding: u8, depth: usize) -> Option<(i128, &[Token])> {
    let (mut value, mut rest) = match tokens {
        [Token::Number(number), rest @ ..] => (*number, rest),
        [Token::Open, inner @ ..] if depth < MAX_DEPTH => {
            let (value, rest) = expression(inner, 0, depth + 1)?;
            (value, rest.strip_prefix(&[Token::Close])?)
        }
        _ => return None,
    };
    while let [operator, operand @ ..] = rest
        && let Some(binding) = binding(*operator).filter(|&binding| binding >= least_binding)
        && let Some((other, after)) = expression(operand, binding + 1, depth)
        && let Some(result) = apply(*operator, value, other)
    {
        value = result;
        rest = after;
    }
    Some((value, rest))
}

fn binding(operator: Token) -> Option<u8> {
    match operator {
        Token::Shift => Some(0),
        Token::Plus | Token::Minus => Some(1),
        Token::Times => Some(2),
        Token::Power => Some(3),
        _ => None,
    }
}

fn apply(operator: Token, a: i128, b: i128) -> Option<i128> {
    match operator {
        Token::Shift => a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?),
        Token::Plus => a.checked_add(b),
        Token::Minus => a.checked_sub(b),
        Token::Times => a.checked_mul(b),
        _ => a.checked_pow(b.try_into().ok()?),
    }
}
