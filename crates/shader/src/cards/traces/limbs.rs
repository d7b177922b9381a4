//! Arithmetic on naturals of up to four limbs. Each has a bound, and no more limbs than that needs.
//!
//! An operation that may pass 128 bits also says whether it has not.

use super::body::{Body, Truth, Word, ZERO};

pub const MOST_LIMBS: usize = 4;
/// Up to this, half a limb and a remainder make one word.
const SHORT_DIVISOR: u32 = 1 << 16;

#[derive(Clone, Debug)]
pub struct Number {
    /// The lowest first.
    limbs: Vec<Word>,
    pub most: u128,
}

/// The largest number of so many limbs.
pub fn largest(limbs: usize) -> u128 {
    u128::MAX >> (u128::BITS - u32::BITS * limbs.clamp(1, MOST_LIMBS) as u32)
}

fn limbs_for(most: u128) -> usize {
    (u128::BITS - most.leading_zeros()).div_ceil(u32::BITS) as usize
}

impl Number {
    pub fn new(mut limbs: Vec<Word>, most: u128) -> Number {
        limbs.truncate(limbs_for(most));
        while limbs.pop_if(|top| *top == ZERO).is_some() {}
        let number = Number { most: most.min(largest(limbs.len())), limbs };
        Number { most: number.value().unwrap_or(number.most), ..number }
    }

    pub fn known(value: u128) -> Number {
        Number::new((0..MOST_LIMBS).map(|place| Word::Known((value >> (32 * place)) as u32)).collect(), value)
    }

    pub fn of(word: Word) -> Number {
        Number::new(vec![word], u32::MAX.into())
    }

    /// The four words of a quad that has this name.
    pub fn of_quad(name: &str) -> Number {
        Number::new(["x", "y", "z", "w"].map(|lane| Word::Named(format!("{name}.{lane}"))).into(), u128::MAX)
    }

    pub fn to_quad(&self) -> String {
        format!("vec4u({}, {}, {}, {})", self.limb(0), self.limb(1), self.limb(2), self.limb(3))
    }

    pub fn value(&self) -> Option<u128> {
        let next = |value: u128, limb: &Word| {
            if let Word::Known(limb) = *limb { Some(value << 32 | u128::from(limb)) } else { None }
        };
        self.limbs.iter().rev().try_fold(0, next)
    }

    pub fn limb(&self, place: usize) -> Word {
        self.limbs.get(place).cloned().unwrap_or(ZERO)
    }

    pub fn limb_count(&self) -> usize {
        self.limbs.len()
    }

    /// The same, given that it is no larger than this.
    pub fn at_most(&self, most: u128) -> Number {
        Number::new(self.limbs.clone(), self.most.min(most))
    }

    /// The bound of one limb.
    fn most_at(&self, place: usize) -> u64 {
        if let Word::Known(limb) = self.limb(place) {
            limb.into()
        } else {
            (self.most >> (32 * place)).min(u32::MAX.into()) as u64
        }
    }
}

impl Body {
    /// Whether the limbs from this place on are 0.
    pub fn fits(&mut self, number: &Number, limbs: usize) -> Truth {
        let rest = number.limbs.iter().skip(limbs).fold(ZERO, |rest, limb| self.or(&rest, limb));
        self.equal(&rest, &ZERO)
    }

    pub fn less(&mut self, a: &Number, b: &Number) -> Truth {
        if b.value().is_some_and(|b| a.most < b) || a.value().is_some_and(|a| a >= b.most) {
            return Truth::Known(a.most < b.most);
        }
        let places = 0..a.limb_count().max(b.limb_count());
        places.fold(Truth::Known(false), |borrow, place| self.borrow(&a.limb(place), &b.limb(place), &borrow))
    }

    fn borrow(&mut self, a: &Word, b: &Word, earlier: &Truth) -> Truth {
        let (is_below, is_equal) = (self.below(a, b), self.equal(a, b));
        let passes = self.both(&is_equal, earlier);
        self.either(&is_below, &passes)
    }

    pub fn add(&mut self, a: &Number, b: &Number) -> (Number, Truth) {
        let (most, mut carry, mut limbs) = (a.most.checked_add(b.most), Truth::Known(false), Vec::new());
        for place in 0..MOST_LIMBS {
            let (sum, bit) = (self.plus(&a.limb(place), &b.limb(place)), self.bit(&carry));
            let total = self.plus(&sum, &bit);
            let first = if a.limb(place) == ZERO { Truth::Known(false) } else { self.below(&sum, &b.limb(place)) };
            let second = self.below(&total, &bit);
            carry = self.either(&first, &second);
            limbs.push(total);
        }
        let fits = if most.is_some() { Truth::Known(true) } else { self.not(&carry) };
        (Number::new(limbs, most.unwrap_or(u128::MAX)), fits)
    }

    /// Given that `b` is no larger than `a`.
    pub fn subtract(&mut self, a: &Number, b: &Number) -> Number {
        let (mut borrow, mut limbs) = (Truth::Known(false), Vec::new());
        for place in 0..a.limb_count() {
            let (difference, bit) = (self.minus(&a.limb(place), &b.limb(place)), self.bit(&borrow));
            limbs.push(self.minus(&difference, &bit));
            borrow = self.borrow(&a.limb(place), &b.limb(place), &borrow);
        }
        Number::new(limbs, a.most.saturating_sub(b.value().unwrap_or(0)))
    }

    pub fn choose_number(&mut self, condition: &Truth, yes: &Number, no: &Number) -> Number {
        let limbs = (0..MOST_LIMBS).map(|place| self.choose(condition, &yes.limb(place), &no.limb(place))).collect();
        Number::new(limbs, yes.most.max(no.most))
    }

    pub fn multiply(&mut self, a: &Number, b: &Number) -> (Number, Truth) {
        let (mut product, mut fits) = (Number::known(0), Truth::Known(true));
        for (i, j) in (0..a.limb_count()).flat_map(|i| (0..b.limb_count()).map(move |j| (i, j))) {
            let most = a.most_at(i) * b.most_at(j);
            let halves = self.multiply_words(&a.limb(i), &b.limb(j), most);
            let limbs = [vec![ZERO; i + j], halves.into()].concat();
            let spill = limbs.iter().skip(MOST_LIMBS).fold(ZERO, |spill, limb| self.or(&spill, limb));
            let weight = 1u128.checked_shl(32 * (i + j) as u32);
            let term = Number::new(limbs, weight.map_or(0, |weight| weight.saturating_mul(most.into())));
            let (sum, sum_fits) = self.add(&product, &term);
            let term_fits = self.equal(&spill, &ZERO);
            let both_fit = self.both(&term_fits, &sum_fits);
            (product, fits) = (sum, self.both(&fits, &both_fit));
        }
        (product.at_most(a.most.saturating_mul(b.most)), fits)
    }

    /// The low word and the high one, of a product that is no larger than `most`.
    fn multiply_words(&mut self, a: &Word, b: &Word, most: u64) -> [Word; 2] {
        let high = match (a, b) {
            _ if most <= u32::MAX.into() => ZERO,
            (Word::Known(_), Word::Known(_)) => Word::Known((most >> 32) as u32),
            (Word::Known(power), other) | (other, Word::Known(power)) if power.is_power_of_two() => {
                self.funnel(other, &ZERO, power.ilog2())
            }
            _ => self.word(format!("high_product({a}, {b})")),
        };
        [self.times(a, b), high]
    }

    /// Quotient and remainder. The divisor is a known power of two, or else one limb, and not 0. In that case the
    /// highest limb of `a` may be known to be below it.
    pub fn divide(&mut self, a: &Number, divisor: &Number, is_top_below: bool) -> [Number; 2] {
        if let Some(power) = divisor.value().filter(|it| it.is_power_of_two()) {
            let (places, bits) = (power.ilog2().div_ceil(32) as usize, power.ilog2().wrapping_neg() % 32);
            let below = |place: usize| place.checked_sub(1).map_or(ZERO, |place| a.limb(place));
            let quotient = (places..places + MOST_LIMBS).map(|at| self.funnel(&below(at), &a.limb(at), bits)).collect();
            let mask = |place: usize| ((power - 1) >> (32 * place)) as u32;
            let rest = (0..MOST_LIMBS)
                .map(|at| if mask(at) == u32::MAX { a.limb(at) } else { self.masked(&a.limb(at), mask(at)) });
            return [Number::new(quotient, a.most / power), Number::new(rest.collect(), a.most.min(power - 1))];
        }
        let (word, mut limbs, mut rest) = (divisor.limb(0), vec![ZERO; a.limb_count()], ZERO);
        let routine = if divisor.most <= SHORT_DIVISOR.into() { "divide_by_short" } else { "divide_pair" };
        for place in (0..a.limb_count()).rev() {
            if is_top_below && place + 1 == a.limb_count() {
                rest = a.limb(place);
            } else if rest == ZERO {
                limbs[place] = self.over(&a.limb(place), &word);
                let taken = self.times(&limbs[place], &word);
                rest = self.minus(&a.limb(place), &taken);
            } else {
                let both = self.name(format!("{routine}({}, {rest}, {word})", a.limb(place)));
                [limbs[place], rest] = ["x", "y"].map(|lane| Word::Named(format!("{both}.{lane}")));
            }
        }
        let least_divisor = divisor.value().unwrap_or(1);
        [Number::new(limbs, a.most / least_divisor), Number::new(vec![rest], a.most.min(divisor.most - 1))]
    }
}
