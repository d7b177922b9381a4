//! Random class hierarchies, in which every object is cast, thrown and caught as every class.

use std::fmt::Write;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const CLASSES: usize = 6;

/// Subobjects are told apart by the order of their construction, so the output depends on no layout.
const PRELUDE: &str = r#"
extern "C" int printf(const char *, ...);
static int count;
static struct { void *self; void (*cast)(void *); } parts[200];

template <class... All> struct Classes {
  template <class T> static void show(T *object) { printf(" %d", object ? object->serial : -1); }
  template <class From, class To> static void cast(From *from) {
    if constexpr (!__is_base_of(To, From)) show(dynamic_cast<To *>(from));
  }
  template <class From> static void cast_to_all(void *from) { (cast<From, All>(static_cast<From *>(from)), ...); }

  // Under construction, an object has the type of its constructor.
  template <class From, class Self> static void cast_early(Self *self) {
    if constexpr (requires(void (*take)(From *)) { take(self); }) cast_to_all<From>(static_cast<From *>(self));
  }
  template <class Self> static int enrol(Self *self) {
    parts[count] = {self, cast_to_all<Self>};
    return count++;
  }
  template <class Self> static void constructed(Self *self) { (cast_early<All>(self), ...); }

  template <class T> static void catch_as(void (*thrower)()) {
    count = 0;
    try { thrower(); }
    catch (T &object) { show(&object); }
    catch (T *object) { show(object); }
    catch (...) { printf(" ."); }
  }
  template <class T> static void examine() {
    count = 0;
    static T whole;
    for (int i = 0; i < count; i++) parts[i].cast(parts[i].self);
    void (*throwers[])() = {[] { throw T(); }, [] { throw &whole; }, [] { throw (T *)nullptr; }};
    for (auto thrower : throwers) (catch_as<All>(thrower), ...);
    printf("\n");
  }
  static void examine_all() { (examine<All>(), ...); }
};
"#;

/// A program with one hierarchy for each seed.
pub fn program(seeds: std::ops::Range<u64>) -> String {
    let namespaces: String = seeds.clone().map(hierarchy).collect();
    let calls: String = seeds.map(|seed| format!("  h{seed}::All::examine_all();\n")).collect();
    format!("{PRELUDE}{namespaces}int main() {{\n{calls}}}\n")
}

fn hierarchy(seed: u64) -> String {
    let mut random = StdRng::seed_from_u64(seed);
    let names: Vec<_> = (0..CLASSES).map(|class| format!("struct C{class}")).collect();
    let mut text = format!("namespace h{seed} {{\nusing All = Classes<{}>;\n", names.join(", "));
    for class in 0..CLASSES {
        let mut bases = Vec::new();
        for base in 0..class {
            if random.random_bool(0.45) {
                let kinds = ["public", "public", "public virtual", "public virtual", "protected", "protected virtual"];
                bases.insert(
                    random.random_range(0..=bases.len()),
                    format!("{} C{base}", kinds[random.random_range(0..6)]),
                );
            }
        }
        let colon = if bases.is_empty() { "" } else { ":" };
        let members = format!("int serial = All::enrol(this); C{class}(); virtual void own{class}() {{}}");
        writeln!(text, "struct C{class} {colon} {} {{ {members} }};", bases.join(", ")).unwrap();
    }
    (0..CLASSES).for_each(|class| writeln!(text, "C{class}::C{class}() {{ All::constructed(this); }}").unwrap());
    text + "}\n"
}
