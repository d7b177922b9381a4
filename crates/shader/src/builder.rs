//! Lays regions out in buffers, and writes the WGSL that ties the hand-written shaders to them.
//!
//! For a region `tape` that is `load_tape(index)`. For one that starts with the record `struct Core`, it is also
//! `load_core_record()`, `pack_core(record, index)` and `CORE_RECORD_QUADS`. A pass is a function from an index in
//! its region to the quad that belongs there, so it knows neither the layout nor the encoding.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::{Buffer, Encoding, MAX_SIDE, Pass, Rect, Region, Role};

/// Regions start on multiples of this, so that a tick's pixels fall in as few of a GPU's tiles as can be.
const ALIGNMENT: u32 = 4;

pub(crate) struct Builder {
    encoding: Encoding,
    wgsl: String,
    buffers: Vec<Buffer>,
    next_binding: u32,
}

/// The regions and passes of a buffer that is not laid out yet.
#[derive(Default)]
pub(crate) struct Plan {
    regions: Vec<PlannedRegion>,
    passes: Vec<(&'static str, &'static str, Role)>,
}

struct PlannedRegion {
    name: &'static str,
    has_record: bool,
    quads: u32,
}

impl Plan {
    pub fn region(&mut self, name: &'static str, quads: u32) -> &mut Self {
        self.regions.push(PlannedRegion { name, has_record: false, quads });
        self
    }

    /// A region that holds the WGSL struct of its name, all of `u32`, and then `quads` more.
    pub fn record(&mut self, name: &'static str, quads: u32) -> &mut Self {
        self.regions.push(PlannedRegion { name, has_record: true, quads });
        self
    }

    pub fn pass(&mut self, function: &'static str, region: &'static str, role: Role) -> &mut Self {
        self.passes.push((function, region, role));
        self
    }

    pub fn device(&mut self, function: &'static str, region: &'static str) -> &mut Self {
        self.pass(function, region, Role::Device)
    }

    /// Keeps the regions, which other shaders refer to, but never runs.
    pub fn switch_off(&mut self) {
        self.passes.clear();
    }
}

impl Builder {
    pub fn new(encoding: Encoding) -> Self {
        let mut builder = Self { encoding, wgsl: String::new(), buffers: Vec::new(), next_binding: 1 };
        builder.include(include_str!("../wgsl/core/common.wgsl"));
        builder.include(include_str!("../wgsl/core/vertex.wgsl"));
        builder.include(match encoding {
            Encoding::Rgba32Uint => include_str!("../wgsl/core/uint_texels.wgsl"),
            Encoding::Rgba8 => include_str!("../wgsl/core/byte_texels.wgsl"),
        });
        builder
    }

    pub fn include(&mut self, wgsl: &str) {
        self.wgsl += wgsl;
        self.wgsl.push('\n');
    }

    pub fn constants(&mut self, constants: &[(&str, u32)]) {
        for (name, value) in constants {
            self.include(&format!("const {name} = {value}u;"));
        }
    }

    /// Constants that count from 0.
    pub fn enumeration(&mut self, prefix: &str, names: &[&str]) {
        for (name, value) in names.iter().zip(0..) {
            self.constants(&[(&format!("{prefix}_{name}"), value)]);
        }
    }

    /// Declares a texture and returns its binding.
    pub fn texture(&mut self, name: &str, ty: &str) -> u32 {
        let binding = self.next_binding;
        self.next_binding += 1;
        self.include(&format!("@group(0) @binding({binding}) var {name}: {ty};"));
        binding
    }

    /// Adds a buffer of quads. The files that define its records must be included first.
    pub fn buffer(&mut self, name: &str, plan: &Plan) {
        let side = self.encoding.quad_side();
        let fields: Vec<Vec<String>> = (plan.regions.iter())
            .map(|region| if region.has_record { self.declare_record(region.name) } else { Vec::new() })
            .collect();
        let quads = plan.regions.iter().zip(&fields).map(|(it, fields)| it.quads + fields.len().div_ceil(4) as u32);
        let places = pack(&quads.collect::<Vec<_>>(), MAX_SIDE / side);

        let mut regions = Vec::new();
        for ((planned, fields), Rect { x, y, width, height }) in plan.regions.iter().zip(fields).zip(places) {
            let region = planned.name;
            self.include(&format!(
                "fn load_{region}(index: u32) -> vec4u {{ \
                 return load_quad(buffer_{name}, vec2u({x}u + index % {width}u, {y}u + index / {width}u)); }}"
            ));
            let functions = plan.passes.iter().filter(|pass| pass.1 == region).map(|pass| pass.0);
            for function in functions.collect::<BTreeSet<_>>() {
                let index = format!("texel.x / {side}u - {x}u + (texel.y / {side}u - {y}u) * {width}u");
                self.entry_point(function, &format!("store_quad({function}({index}), texel)"));
            }
            let order = |word: u32| if side == 1 { word } else { word / 4 * 2 + word % 2 + word / 2 % 2 * width * 2 };
            regions.push(Region {
                name: region.to_owned(),
                rect: Rect { x: x * side, y: y * side, width: width * side, height: height * side },
                row_order: (0..width * 4).map(order).collect(),
                row_words: width * 4,
                fields,
            });
        }
        let passes = plan.passes.iter().map(|&(function, region, role)| {
            let region = regions.iter().find(|it| it.name == region).expect("a pass's region is in its plan");
            Pass { entry: format!("{function}_pass"), rect: region.rect, role }
        });
        self.add_buffer(name, passes.collect(), regions);
    }

    /// Adds a square buffer with one word in each texel, which is one region, and a tick that writes all of it.
    pub fn word_buffer(&mut self, name: &str, side: u32, function: &str) {
        self.include(&format!(
            "fn load_{name}(index: u32) -> u32 {{ \
             return load_word(buffer_{name}, vec2u(index % {side}u, index / {side}u)); }}"
        ));
        self.entry_point(function, &format!("store_word({function}(texel.x + texel.y * {side}u))"));
        let rect = Rect { x: 0, y: 0, width: side, height: side };
        let stride = self.encoding.words_a_texel();
        let row_order = (0..side).map(|texel| texel * stride).collect();
        let region = Region { name: name.to_owned(), rect, row_order, row_words: side * stride, fields: Vec::new() };
        self.add_buffer(name, vec![Pass { entry: format!("{function}_pass"), rect, role: Role::Tick }], vec![region]);
    }

    pub fn finish(self) -> (String, Vec<Buffer>) {
        (self.wgsl, self.buffers)
    }

    fn add_buffer(&mut self, name: &str, passes: Vec<Pass>, regions: Vec<Region>) {
        let binding = self.texture(&format!("buffer_{name}"), "StateTexture");
        let width = regions.iter().map(|it| it.rect.x + it.rect.width).max().unwrap_or(0);
        let height = regions.iter().map(|it| it.rect.y + it.rect.height).max().unwrap_or(0);
        self.buffers.push(Buffer { name: name.to_owned(), binding, width, height, passes, regions });
    }

    fn entry_point(&mut self, function: &str, value: &str) {
        self.include(&format!(
            "@fragment fn {function}_pass(@builtin(position) position: vec4f) -> @location(0) StateTexel {{ \
             let texel = vec2u(position.xy); return {value}; }}"
        ));
    }

    /// Writes the functions of a region's record, and returns its fields.
    fn declare_record(&mut self, region: &str) -> Vec<String> {
        let ty = region[..1].to_uppercase() + &region[1..];
        let fields = self.fields_of(&ty);
        let (mut loads, mut members, mut packs) = (String::new(), String::new(), String::new());
        for (index, quad) in fields.chunks(4).enumerate() {
            let lanes: Vec<_> = (0..4).map(|lane| quad.get(lane).map_or("0u".into(), |it| format!("r.{it}"))).collect();
            let _ = write!(loads, "let q{index} = load_{region}({index}u); ");
            let _ = write!(packs, "quad = select(quad, vec4u({}), index == {index}u); ", lanes.join(", "));
            members.extend("xyzw".chars().take(quad.len()).map(|lane| format!("q{index}.{lane}, ")));
        }
        self.include(&format!("fn load_{region}_record() -> {ty} {{ {loads}return {ty}({members}); }}"));
        self.include(&format!(
            "fn pack_{region}(r: {ty}, index: u32) -> vec4u {{ var quad = vec4u(); {packs}return quad; }}"
        ));
        self.constants(&[(&format!("{}_RECORD_QUADS", region.to_uppercase()), fields.len().div_ceil(4) as u32)]);
        fields
    }

    fn fields_of(&self, ty: &str) -> Vec<String> {
        let start = self.wgsl.find(&format!("struct {ty} {{")).expect("a record's struct is included before its plan");
        let text = self.wgsl[start..].split_inclusive("\n}").next().unwrap_or_default();
        let module = naga::front::wgsl::parse_str(text).expect("a record's struct stands alone");
        let members = module.types.iter().filter_map(|(_, ty)| match &ty.inner {
            naga::TypeInner::Struct { members, .. } => Some(members),
            _ => None,
        });
        members.flatten().filter_map(|member| member.name.clone()).collect()
    }
}

/// Gives each list of quads a squarish rectangle, and puts those on shelves, widest first.
fn pack(quads: &[u32], max_width: u32) -> Vec<Rect> {
    let width_for = |quads: u32| (quads.saturating_sub(1).isqrt() + 1).next_power_of_two().clamp(ALIGNMENT, max_width);
    let sized = |&quads: &u32| Rect { width: width_for(quads), height: quads.div_ceil(width_for(quads)), x: 0, y: 0 };
    let mut rects: Vec<Rect> = quads.iter().map(sized).collect();
    let shelf_width = width_for(quads.iter().sum());
    let mut by_size: Vec<&mut Rect> = rects.iter_mut().collect();
    by_size.sort_by_key(|rect| std::cmp::Reverse((rect.width, rect.height)));
    let (mut x, mut y, mut next_shelf) = (0, 0, 0);
    for rect in by_size {
        if x + rect.width > shelf_width {
            (x, y) = (0, next_shelf);
        }
        (rect.x, rect.y) = (x, y);
        x += rect.width;
        next_shelf = next_shelf.max((y + rect.height).next_multiple_of(ALIGNMENT));
    }
    rects
}
