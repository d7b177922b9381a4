//! Trait objects, shared ownership and the order of drops.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Display, Formatter};
use std::rc::{Rc, Weak};

trait Permanent: Display {
    fn power(&self) -> i32 {
        0
    }
}

struct Creature {
    name: &'static str,
    power: i32,
    aura: RefCell<Weak<dyn Permanent>>,
}

struct Aura(i32);

impl Permanent for Creature {
    fn power(&self) -> i32 {
        self.power + self.aura.borrow().upgrade().map_or(0, |aura| aura.power())
    }
}

impl Permanent for Aura {
    fn power(&self) -> i32 {
        self.0
    }
}

impl Display for Creature {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&format!("{} ({})", self.name, self.power()))
    }
}

impl Display for Aura {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "aura {:+}", self.0)
    }
}

impl Drop for Creature {
    fn drop(&mut self) {
        println!("{} dies", self.name);
    }
}

#[repr(align(64))]
#[derive(Clone)]
struct Aligned(u8);

fn main() {
    let aura: Rc<dyn Permanent> = Rc::new(Aura(-3));
    let mut field = VecDeque::new();
    for (power, name) in (1..).zip(["elf", "bear", "ogre", "giant", "wurm"]) {
        field.push_front(Rc::new(Creature { name, power, aura: Rc::downgrade(&aura).into() }) as Rc<dyn Permanent>);
    }
    field.push_back(aura);
    while let Some(first) = field.pop_back() {
        let powers: BTreeSet<_> = field.iter().map(|it| it.power()).collect();
        println!("|{first:^14}| {powers:?} {:?}", powers.range(2..).next());
        field.rotate_left(field.len() / 2);
    }

    let mut aligned = Vec::new();
    (0..9).for_each(|n| aligned.push(Aligned(n)));
    println!("{} {}", aligned.as_ptr() as usize % 64, aligned.iter().map(|it| it.0).sum::<u8>());
}
