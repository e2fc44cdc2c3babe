//! Works out a range whose bounds are fixed, and beyond 64 bits.

use num_bigint::BigInt;

use super::Parsed;
use super::lex::{Token, Tokens};
use crate::format::spelling::Numeral;

/// A bound of more digits would take seconds to write out.
const MAX_DIGITS: u64 = 500_001;
/// A digit takes a little under ten thirds of a bit.
const MAX_BITS: u64 = MAX_DIGITS * 10 / 3;
const MAX_DEPTH: usize = 32;

enum Miss {
    /// It is no fixed number, and is left to the usual expressions.
    Other,
    TooLong,
}

type Worked = Result<BigInt, Miss>;

/// Takes the range if it is such a one.
pub(super) fn long_range(tokens: &mut Tokens) -> Parsed<Option<Numeral>> {
    let (start, at, rest) = (tokens.position(), tokens.place(), tokens.rest());
    let mut bounds = || {
        let low = sum(tokens, 0)?;
        if tokens.eat("..") { Ok([low, sum(tokens, 0)?]) } else { Err(Miss::Other) }
    };
    let is_long = |bounds: &[BigInt; 2]| bounds.iter().any(|bound| i64::try_from(bound).is_err());
    match bounds() {
        Err(Miss::TooLong) => Err(at.error(format!("a bound has at most {MAX_DIGITS} digits"))),
        Ok(bounds) if is_long(&bounds) && !tokens.is("/") && !tokens.is("%") => {
            let [low, high] = bounds;
            let range = rest[..rest.len() - tokens.rest().len()].trim_end();
            if low > high {
                return Err(at.error(format!("the range {range} is empty; the lower bound comes first")));
            }
            Ok(Some(Numeral::new(&low.to_string(), &high.to_string(), range)))
        }
        _ => {
            tokens.go_to(start);
            Ok(None)
        }
    }
}

fn sum(tokens: &mut Tokens, depth: usize) -> Worked {
    let mut sum = product(tokens, depth)?;
    loop {
        if tokens.eat("+") {
            sum += product(tokens, depth)?;
        } else if tokens.eat("-") {
            sum -= product(tokens, depth)?;
        } else {
            return Ok(sum);
        }
    }
}

fn product(tokens: &mut Tokens, depth: usize) -> Worked {
    let mut product = signed(tokens, depth)?;
    while tokens.eat("*") {
        product = bounded(product * signed(tokens, depth)?)?;
    }
    Ok(product)
}

fn signed(tokens: &mut Tokens, depth: usize) -> Worked {
    if depth == MAX_DEPTH {
        return Err(Miss::Other);
    }
    let base = match tokens.take() {
        Token::Symbol("-") => return Ok(-signed(tokens, depth + 1)?),
        Token::Number(number) => number.into(),
        Token::Long(spelling) => literal(spelling)?,
        Token::Symbol("(") => {
            let inner = sum(tokens, depth + 1)?;
            tokens.eat(")").then_some(inner).ok_or(Miss::Other)?
        }
        _ => return Err(Miss::Other),
    };
    if tokens.eat("^") { power(&base, &signed(tokens, depth + 1)?) } else { Ok(base) }
}

/// Digits, perhaps with a fraction and an exponent.
fn literal(spelling: &str) -> Worked {
    let spelling = spelling.replace('_', "");
    let (mantissa, exponent) = spelling.split_once(['e', 'E']).unwrap_or((&spelling, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let parse = |digits: &str| digits.parse::<BigInt>().map_err(|_| Miss::Other);
    let zeros = parse(exponent)? - fraction.len();
    bounded(parse(&format!("{whole}{fraction}"))? * power(&10.into(), &zeros)?)
}

fn power(base: &BigInt, exponent: &BigInt) -> Worked {
    if *exponent < BigInt::ZERO {
        return Err(Miss::Other);
    }
    let exponent = u32::try_from(exponent).map_err(|_| Miss::TooLong)?;
    if base.bits().saturating_sub(1) * u64::from(exponent) > MAX_BITS {
        return Err(Miss::TooLong);
    }
    bounded(base.pow(exponent))
}

fn bounded(number: BigInt) -> Worked {
    if number.bits() > MAX_BITS { Err(Miss::TooLong) } else { Ok(number) }
}
