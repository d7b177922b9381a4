//! Lays regions out in buffers, and writes the WGSL that ties the hand-written shaders to them.
//!
//! For a region `tape` that is `load_tape(index)`. For one that starts with the record `Core`, it is also the struct,
//! `load_core_record()`, `unpack_core(quads…)`, `pack_core(record, index)` and `CORE_RECORD_QUADS`. A pass is a
//! function from an index in its region to the quad that belongs there, so it knows neither layout nor encoding.
//!
//! The builder only appends, and never reads its text. WGSL needs no order of declarations, so any part of a computer
//! may include any shader, written by hand or generated, at any time.

use std::collections::{BTreeMap, HashMap};

use heck::{ToShoutySnakeCase, ToSnakeCase};
use indexmap::IndexSet;

use crate::packing::{Shape, pack};
use crate::rom::Rom;
use crate::{Buffer, Encoding, Layout, MAX_SIDE, Packed, Pass, Patches, Record, Rect, Region, RegionId, Role};

/// Named texts for the console, each of which becomes a constant `TEXT_NAME`.
pub(crate) type Texts = &'static [(&'static str, &'static str)];

#[derive(Default)]
pub(crate) struct Builder {
    pub encoding: Encoding,
    pub wgsl: String,
    pub buffers: Vec<Buffer>,
    pub rom: Rom,
    /// The named texts, by their place in the ROM.
    pub texts: BTreeMap<u32, String>,
    /// By name, the buffers that do not simply fill a texture of that name.
    pub places: BTreeMap<String, Place>,
    last_binding: u32,
    /// The region that each pass's entry point writes.
    entries: BTreeMap<String, RegionId>,
}

/// Where a buffer lies in a texture that it may share with others, in quads.
#[derive(Clone)]
pub(crate) struct Place {
    pub texture: String,
    pub x: u32,
    pub y: u32,
}

/// A region with its size, but no place yet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Area(RegionId, Shape);

impl RegionId {
    /// Its record if it has one, and then `quads` more, in rows of any length.
    pub(crate) fn list(self, quads: u32) -> Area {
        Area(self, Shape::List(self.record.quads() + quads))
    }

    /// Rows of `width` quads, whose corner is a multiple of 8.
    pub(crate) fn grid(self, width: u32, height: u32) -> Area {
        Area(self, Shape::Grid { width, height })
    }
}

/// A list that only shaders read.
pub(crate) fn list(name: &'static str, quads: u32) -> Area {
    RegionId::new(name).list(quads)
}

/// The region of `R`, with nothing after the record.
pub(crate) fn record<R: Record>() -> Area {
    R::REGION.list(0)
}

/// The regions and passes of a buffer that is not laid out yet.
#[derive(Default)]
pub(crate) struct Plan {
    /// A pass adds its own.
    pub areas: IndexSet<Area>,
    passes: Vec<PlannedPass>,
}

#[derive(Clone)]
struct PlannedPass {
    function: &'static str,
    stand_in: Option<&'static str>,
    /// Another function, and the area under this pass's own that it fills in the same draw.
    beside: Option<(&'static str, usize)>,
    /// The function that gives each patch's quads in the region, and how many there are.
    patches: Option<(&'static str, u32)>,
    /// In quads of its area.
    parts: Vec<Rect>,
    argument: Option<u32>,
    area: usize,
    role: Role,
}

impl Plan {
    pub fn of(area: Area) -> Self {
        Self { areas: [area].into_iter().collect(), passes: Vec::new() }
    }

    pub fn pass(&mut self, function: &'static str, area: Area, role: Role) -> &mut Self {
        self.pass_with(function, None, area, role)
    }

    /// A pass whose function may take a constant after the index. Each value makes a shader of its own.
    pub fn pass_with(&mut self, function: &'static str, argument: Option<u32>, area: Area, role: Role) -> &mut Self {
        let (area, _) = self.areas.insert_full(area);
        let (stand_in, beside, patches, parts) = Default::default();
        self.passes.push(PlannedPass { function, stand_in, beside, patches, parts, argument, area, role });
        self
    }

    /// Names the function of the last pass's [`Pass::software_entry`].
    pub fn stand_in(&mut self, function: &'static str) {
        self.passes.last_mut().expect("there is a pass").stand_in = Some(function);
    }

    /// Makes the last pass fill a list too. That saves a host a draw and Unity a copy of the buffer.
    pub fn beside(&mut self, function: &'static str, area: Area) {
        let (area, _) = self.areas.insert_full(area);
        self.passes.last_mut().expect("there is a pass").beside = Some((function, area));
    }

    /// Gives the last pass [`Patches`]. `function` takes a patch's number to its first and last quad, or NOWHERE.
    pub fn patches(&mut self, function: &'static str, count: u32) {
        self.passes.last_mut().expect("there is a pass").patches = Some((function, count));
    }

    /// Gives the last pass [`Pass::parts`].
    pub fn parts(&mut self, parts: Vec<Rect>) {
        self.passes.last_mut().expect("there is a pass").parts = parts;
    }

    pub fn device(&mut self, function: &'static str, area: Area) -> &mut Self {
        self.pass(function, area, Role::Device)
    }

    pub fn load(&mut self, function: &'static str, area: Area) -> &mut Self {
        self.pass(function, area, Role::Load)
    }

    /// Drops the passes so far unless `is_on`, but keeps their regions, which other shaders refer to.
    pub fn runs_if(&mut self, is_on: bool) -> &mut Self {
        self.passes.retain(|_| is_on);
        self
    }
}

impl Builder {
    pub fn new(encoding: Encoding) -> Self {
        let mut builder = Self { encoding, ..Self::default() };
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

    pub fn constant(&mut self, name: &str, value: u32) {
        self.include(&format!("const {name} = {value}u;"));
    }

    pub fn constants(&mut self, constants: &[(&str, u32)]) {
        constants.iter().for_each(|&(name, value)| self.constant(name, value));
    }

    /// Constants that count from 0, such as `KIND_DIVIDE_UP` for `DivideUp`.
    pub fn enumeration(&mut self, prefix: &str, names: &[impl AsRef<str>]) {
        for (name, value) in names.iter().zip(0..) {
            self.constant(&format!("{prefix}_{}", name.as_ref().to_shouty_snake_case()), value);
        }
    }

    /// The index of the word that holds each field of `P`, such as `HEADER_LENGTH`.
    pub fn word_indices<P: Packed>(&mut self, prefix: &str) {
        for (field, word, _) in P::LAYOUT.places() {
            self.constant(&format!("{prefix}_{}", field.name.to_uppercase()), word as u32);
        }
    }

    /// Puts texts in the ROM. They may have blanks for `{detail}`, `{first}` and `{second}`. The last two are also
    /// called `{line}` and `{column}`, as in the port.
    pub fn texts(&mut self, texts: &[(impl AsRef<str>, impl AsRef<str>)]) {
        for (name, text) in texts {
            let text = text.as_ref().replace("{first}", "{line}").replace("{second}", "{column}");
            let place = self.rom.text(&text);
            self.constant(&format!("TEXT_{}", name.as_ref()), place);
            self.texts.insert(place, text);
        }
    }

    /// Puts texts in the ROM, and a table of their places. Equal texts share one.
    pub fn text_table(&mut self, name: &str, texts: impl IntoIterator<Item = String>) {
        let mut places = HashMap::new();
        let place = |text| *places.entry(text).or_insert_with_key(|text: &String| self.rom.text(text));
        let table: Vec<u32> = texts.into_iter().map(place).collect();
        self.table(name, &table);
    }

    /// Puts words in the ROM, and declares where they start.
    pub fn table(&mut self, name: &str, words: &[u32]) {
        let start = self.rom.append(words);
        self.constant(name, start);
    }

    /// Declares a layout `Op` of up to four words, with `pack_op` and `unpack_op` between it and a `u32` or a vector.
    pub fn layout<P: Packed>(&mut self) {
        let (layout, name) = (P::LAYOUT, P::LAYOUT.name.to_snake_case());
        let (ty, count, words) = (layout.name, layout.words(), layout.packing_wgsl().join(", "));
        let packed = if count == 1 { "u32".into() } else { format!("vec{count}u") };
        let fields = layout.unpacking_wgsl(|word| if count == 1 { "w".into() } else { lane("w", word) });
        self.declare_struct(layout);
        self.include(&format!("fn unpack_{name}(w: {packed}) -> {ty} {{ return {fields}; }}"));
        self.include(&format!("fn pack_{name}(r: {ty}) -> {packed} {{ return {packed}({words}); }}"));
    }

    /// Declares a texture and returns its binding.
    pub fn texture(&mut self, name: &str, ty: &str) -> u32 {
        self.last_binding += 1;
        self.include(&format!("@group(0) @binding({}) var {name}: {ty};", self.last_binding));
        self.last_binding
    }

    /// Adds a buffer of quads.
    pub fn buffer(&mut self, name: &str, plan: &Plan) {
        let shapes: Vec<Shape> = plan.areas.iter().map(|area| area.1).collect();
        let stacked = plan.passes.iter().find_map(|pass| Some([pass.area, pass.beside?.1]));
        let Place { texture: name, x, y } = &self.place_of(name);
        let places = pack(&shapes, stacked, MAX_SIDE / self.encoding.quad_side());
        let places: Vec<Rect> = places.into_iter().map(|rect| Rect { x: x + rect.x, y: y + rect.y, ..rect }).collect();
        let regions = plan.areas.iter().zip(&places).map(|(area, &place)| self.declare_region(name, area.0, place));
        let regions = regions.collect();
        let passes = plan.passes.iter().map(|pass| self.declare_pass(pass, plan.areas[pass.area].0, &places));
        let passes = passes.collect();
        self.add_buffer(name, passes, regions);
    }

    /// Adds a square buffer with one word in each texel, which is one region, and a tick that writes all of it.
    pub fn word_buffer(&mut self, id: RegionId, side: u32, function: &str) {
        let (name, Place { texture, x, y }) = (id.name, self.place_of(id.name));
        let [x, y] = [x, y].map(|quads| quads * self.encoding.quad_side());
        self.include(&format!(
            "fn load_{name}(index: u32) -> u32 {{ \
             return load_word(buffer_{texture}, vec2u({x}u + index % {side}u, {y}u + index / {side}u)); }}"
        ));
        self.entry_point(function, &format!("store_word({function}(texel.x - {x}u + (texel.y - {y}u) * {side}u))"));
        let rect = Rect { x, y, width: side, height: side };
        let stride = self.encoding.words_a_texel();
        let row_order = (0..side).map(|texel| texel * stride).collect();
        let region = Region { id, rect, row_order, row_words: side * stride };
        let (software_entry, patches, parts) = Default::default();
        let pass = Pass { entry: format!("{function}_pass"), software_entry, rect, role: Role::Tick, patches, parts };
        self.add_buffer(&texture, vec![pass], vec![region]);
    }

    fn place_of(&self, buffer: &str) -> Place {
        self.places.get(buffer).cloned().unwrap_or_else(|| Place { texture: buffer.to_owned(), x: 0, y: 0 })
    }

    fn in_texels(&self, Rect { x, y, width, height }: Rect) -> Rect {
        let side = self.encoding.quad_side();
        Rect { x: x * side, y: y * side, width: width * side, height: height * side }
    }

    fn declare_region(&mut self, buffer: &str, id: RegionId, place: Rect) -> Region {
        let (name, Rect { x, y, width, .. }) = (id.name, place);
        let at = format!("vec2u({x}u + index % {width}u, {y}u + index / {width}u)");
        self.include(&format!(
            "fn load_{name}_at(at: vec2u) -> vec4u {{ return load_quad(buffer_{buffer}, vec2u({x}u, {y}u) + at); }}\n\
             fn load_{name}(index: u32) -> vec4u {{ return load_quad(buffer_{buffer}, {at}); }}\n\
             fn load_{name}_lane(index: u32, word: u32) -> u32 {{ return load_lane(buffer_{buffer}, {at}, word); }}"
        ));
        if id.record.words() > 0 {
            self.declare_record(name, id.record);
        }
        let in_order = self.encoding.quad_side() == 1;
        let order = |word: u32| if in_order { word } else { word / 4 * 2 + word % 2 + word / 2 % 2 * width * 2 };
        Region { id, rect: self.in_texels(place), row_order: (0..width * 4).map(order).collect(), row_words: width * 4 }
    }

    fn declare_record(&mut self, region: &str, layout: Layout) {
        let (ty, mut words) = (layout.name, layout.packing_wgsl());
        words.resize(layout.quads() as usize * 4, "0u".into());
        let (mut quads, mut loads, mut packs) = (String::new(), String::new(), String::new());
        for (index, quad) in words.chunks(4).enumerate() {
            quads += &format!("q{index}: vec4u, ");
            loads += &format!("load_{region}({index}u), ");
            packs += &format!("quad = select(quad, vec4u({}), index == {index}u); ", quad.join(", "));
        }
        let fields = layout.unpacking_wgsl(|word| lane(&format!("q{}", word / 4), word % 4));
        self.declare_struct(layout);
        self.include(&format!(
            "fn unpack_{region}({quads}) -> {ty} {{ return {fields}; }}\n\
             fn load_{region}_record() -> {ty} {{ return unpack_{region}({loads}); }}\n\
             fn pack_{region}(r: {ty}, index: u32) -> vec4u {{ var quad = vec4u(); {packs}return quad; }}"
        ));
        self.constant(&format!("{}_RECORD_QUADS", region.to_uppercase()), layout.quads());
    }

    fn declare_struct(&mut self, Layout { name, fields }: Layout) {
        let members: String = fields.iter().map(|field| format!("{}: u32, ", field.name)).collect();
        self.include(&format!("struct {name} {{ {members}}}"));
    }

    /// The entry point is named after the function and its argument, and after the region if it is not their first.
    fn declare_pass(&mut self, pass: &PlannedPass, region: RegionId, places: &[Rect]) -> Pass {
        let PlannedPass { function, argument, role, .. } = *pass;
        let (place, beside) = (places[pass.area], pass.beside.map(|(function, area)| (function, places[area])));
        let whole = Rect { height: place.height + beside.map_or(0, |(_, lower)| lower.height), ..place };
        let mut name = argument.map_or(function.into(), |argument| format!("{function}_{argument}"));
        if self.entries.get(&name).is_some_and(|&first| first != region) {
            name = format!("{name}_{}", region.name);
        }
        if self.entries.insert(name.clone(), region).is_none() {
            let side = self.encoding.quad_side();
            let index =
                |Rect { x, y, width, .. }| format!("texel.x / {side}u - {x}u + (texel.y / {side}u - {y}u) * {width}u");
            let argument = argument.map_or(String::new(), |argument| format!(", {argument}u"));
            let mut quad = format!("{function}({}{argument})", index(place));
            if let Some((other, lower)) = beside {
                self.include(&format!(
                    "fn {name}_quad(texel: vec2u) -> vec4u {{ \
                     if texel.y >= {}u {{ return {other}({}); }} return {quad}; }}",
                    lower.y * side,
                    index(lower),
                ));
                quad = format!("{name}_quad(texel)");
            }
            self.entry_point(&name, &format!("store_quad({quad}, texel)"));
            if let Some((function, count)) = pass.patches {
                // A further patch covers all that lies beside.
                self.include(&format!(
                    "@vertex fn {name}_patches(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{ \
                     let quads = select({function}(index / 3u), vec2u({}u, {}u), index / 3u == {count}u); \
                     return patch_corner(index % 3u, quads, vec2u({}u, {}u)); }}",
                    place.area(),
                    whole.area() - 1,
                    whole.width,
                    whole.height,
                ));
            }
        }
        let stand_in = pass.stand_in.map(|function| PlannedPass { function, stand_in: None, ..pass.clone() });
        let software_entry = stand_in.map(|pass| self.declare_pass(&pass, region, places).entry);
        let patches = pass.patches.map(|(_, count)| count + u32::from(beside.is_some()));
        let patches = patches.map(|count| Patches { entry: format!("{name}_patches"), count });
        let placed = |part: &Rect| self.in_texels(Rect { x: place.x + part.x, y: place.y + part.y, ..*part });
        let parts = pass.parts.iter().map(placed).collect();
        Pass { entry: format!("{name}_pass"), software_entry, rect: self.in_texels(whole), role, patches, parts }
    }

    /// Buffers that share a texture are one to a host.
    fn add_buffer(&mut self, name: &str, passes: Vec<Pass>, regions: Vec<Region>) {
        if self.buffers.iter().all(|buffer| buffer.name != name) {
            let (name, binding) = (name.to_owned(), self.texture(&format!("buffer_{name}"), "StateTexture"));
            self.buffers.push(Buffer { name, binding, width: 0, height: 0, passes: Vec::new(), regions: Vec::new() });
        }
        let buffer = self.buffers.iter_mut().find(|buffer| buffer.name == name).expect("it has been added");
        buffer.passes.extend(passes);
        buffer.regions.extend(regions);
        let whole = Rect::around(&buffer.regions.iter().map(|region| region.rect).collect::<Vec<_>>());
        (buffer.width, buffer.height) = (whole.width, whole.height);
    }

    fn entry_point(&mut self, function: &str, value: &str) {
        self.include(&format!(
            "@fragment fn {function}_pass(@builtin(position) position: vec4f) -> @location(0) StateTexel {{ \
             let texel = vec2u(position.xy); return {value}; }}"
        ));
    }
}

fn lane(vector: &str, index: usize) -> String {
    format!("{vector}.{}", ["x", "y", "z", "w"][index])
}
