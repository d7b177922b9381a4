//! Where a program keeps things: arrays of each storage class, records, and allocators of its own.

use super::integers::Integer;
use super::program::Program;

/// More than any program holds at once.
const POOL_BYTES: i64 = 8192;
/// No scenario asks an allocator for more.
const SLOT_BYTES: i64 = 256;

/// A scalar in a record, and the way to it from there.
#[derive(Clone)]
pub struct Member {
    pub path: String,
    pub kind: Integer,
}

impl Program {
    /// Declares an array or a pointer to one, with no values, and gives its name.
    pub fn array(&mut self, kind: Integer, count: i64) -> String {
        let a = self.name("a");
        match self.between(0, 7) {
            0 | 1 => self.define(&format!("static {kind} {a}[{count}];")),
            2 => put!(self, "{kind} {a}[{count}];"),
            3 => put!(self, "{kind} {a}[{}];", self.int(count)),
            4 => {
                let (before, after) = (self.integer(), self.integer());
                self.define(&format!("struct {{ {before} before; {kind} items[{count}]; {after} after; }} {a}_owner;"));
                put!(self, "{kind} *{a} = {a}_owner.items;");
            }
            5 => {
                put!(self, "{kind} *{a} = calloc({count}, sizeof *{a});");
                self.defer(format!("free({a});"));
            }
            _ => {
                let (take, give) = self.allocator();
                put!(self, "{kind} *{a} = {take}({} * sizeof *{a});", self.int(count));
                self.defer(format!("{give}({a});"));
            }
        }
        a
    }

    pub fn filled_array(&mut self, kind: Integer, count: i64) -> String {
        let array = self.array(kind, count);
        self.fill(kind, &array, &count.to_string());
        array
    }

    /// Mostly with values that use every bit.
    pub fn fill(&mut self, kind: Integer, array: &str, count: &str) {
        let start = self.edge_value(kind);
        let factor = self.pick(&["1", "2654435761u", "0x9e3779b97f4a7c15ull", "0x9e3779b97f4a7c15ull"]);
        put!(self, "for (int i = 0; i < {count}; i++) {array}[i] = ({start} + i) * {factor};");
    }

    /// Defines a struct with a `next` pointer, and the `extra` members, among random ones.
    pub fn record(&mut self, extra: &str) -> (String, Vec<Member>) {
        let tag = self.name("record");
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        for index in 0..self.between(1, 4) {
            let (kind, name) = (self.integer(), format!("m{index}"));
            let (suffix, paths) = match self.between(0, 4) {
                0 => ("[2]".into(), vec![format!("{name}[0]"), format!("{name}[1]")]),
                // gcc and clang promote wider bit-fields differently.
                1 if kind.bytes <= 4 => (format!(" : {}", self.between(2, kind.bits() - 1)), vec![name.clone()]),
                _ => (String::new(), vec![name.clone()]),
            };
            fields.push(format!("{kind} {name}{suffix};"));
            members.extend(paths.into_iter().map(|path| Member { path, kind }));
        }
        for field in [format!("struct {tag} *next;"), extra.into()] {
            fields.insert(self.between(0, fields.len() as i64) as usize, field);
        }
        fields.retain(|field| !field.is_empty());
        let packing = if self.chance(0.15) { "__attribute__((packed)) " } else { "" };
        self.define(&format!("struct {packing}{tag} {{ {} }};", fields.join(" ")));
        (format!("struct {tag}"), members)
    }

    /// The program's functions to take and give back memory. Blocks must be given back newest first.
    pub fn allocator(&mut self) -> (String, String) {
        let names = self.allocator.take().unwrap_or_else(|| self.new_allocator());
        self.allocator.insert(names).clone()
    }

    fn new_allocator(&mut self) -> (String, String) {
        let (take, give) = match self.between(0, 6) {
            0 | 1 => return ("malloc".into(), "free".into()),
            2 => {
                let header = self.pick(&[4, 8, 16]);
                (
                    format!("char *p = malloc(size + {header});\n*(size_t *)p = size;\nreturn p + {header};"),
                    format!("size_t *p = (size_t *)((char *)block - {header});\nprintf(\"%u\\n\", *p);\nfree(p);"),
                )
            }
            3 => self.free_list(),
            _ => self.bump_allocator(),
        };
        (self.helper("void *", "take", "size_t size", &take), self.helper("void", "give", "void *block", &give))
    }

    fn free_list(&mut self) -> (String, String) {
        let slots = POOL_BYTES / SLOT_BYTES;
        self.define(&format!(
            "static union slot {{ union slot *next; char bytes[{SLOT_BYTES}]; }} slots[{slots}], *spare;"
        ));
        self.define("static int slots_used;");
        let take = "union slot *p = spare;\nif (!p) return &slots[slots_used++];\nspare = p->next;\nreturn p;";
        (take.into(), "*(void **)block = spare;\nspare = block;".into())
    }

    fn bump_allocator(&mut self) -> (String, String) {
        let (kind, mask) = (self.integer(), self.pick(&[0, 3, 7, 15]));
        let start = if self.chance(0.7) {
            self.define(&format!("static {kind} pool[{}];\nstatic char *top;", POOL_BYTES / kind.bytes));
            "if (!top) top = (char *)pool;".into()
        } else {
            self.define("static char *pool, *top;");
            format!("if (!top) top = pool = malloc({POOL_BYTES});")
        };
        let bump = self.pick(&[
            format!("char *p = top;\ntop += (size + {mask}) & ~{mask};"),
            format!("char *p = (char *)(((uintptr_t)top + {mask}) & ~{mask});\ntop = p + size;"),
            format!("while ((top - (char *)pool) % {}) top++;\nchar *p = top;\ntop += size;", mask + 1),
        ]);
        (format!("{start}\n{bump}\nreturn p;"), "top = block;".into())
    }
}
