//! Finds each region of a buffer a rectangle. Lengths are in quads.

use std::cmp::Reverse;

use crate::Rect;

/// Regions start on multiples of these, so that a tick's pixels fall in as few of a GPU's tiles as can be.
const LIST_ALIGNMENT: u32 = 4;
const GRID_ALIGNMENT: u32 = 8;
/// The heights to which lists are cut, one after another, until a buffer fits.
const FLATTER_ROWS: [u32; 6] = [256, 64, 32, 16, 8, 4];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// So many quads, in rows of any length.
    List(u32),
    Grid {
        width: u32,
        height: u32,
    },
}

impl Shape {
    /// A list is squarish, unless that is taller than `most_rows`.
    fn rect(self, most_rows: u32, max_side: u32) -> Rect {
        let (width, height) = match self {
            Self::Grid { width, height } => (width, height),
            Self::List(quads) => {
                let width = square_width(quads.into(), max_side).max(quads.div_ceil(most_rows).next_power_of_two());
                (width.min(max_side), quads.div_ceil(width.min(max_side)))
            }
        };
        Rect { x: 0, y: 0, width, height }
    }

    fn alignment(self) -> u32 {
        if matches!(self, Self::List(_)) { LIST_ALIGNMENT } else { GRID_ALIGNMENT }
    }
}

fn square_width(quads: u64, max_side: u32) -> u32 {
    (quads.saturating_sub(1).isqrt() + 1).next_power_of_two().clamp(LIST_ALIGNMENT.into(), max_side.into()) as u32
}

/// Lists are flattened as far as it takes to fit `max_side`. If nothing does, the result is too tall.
///
/// `stacked` may name a region and a list, which then make one rectangle, with the list under the other.
pub(crate) fn pack(shapes: &[Shape], stacked: Option<[usize; 2]>, max_side: u32) -> Vec<Rect> {
    let mut rects = Vec::new();
    for most_rows in [max_side].into_iter().chain(FLATTER_ROWS) {
        rects = shapes.iter().map(|shape| shape.rect(most_rows, max_side)).collect();
        let stack = stacked.map(|[upper, lower]| {
            let Shape::List(quads) = shapes[lower] else { panic!("only a list is stacked under another region") };
            (upper, lower, quads.div_ceil(rects[upper].width))
        });
        if let Some((upper, lower, rows)) = stack {
            rects[upper].height += rows;
            rects[lower] = Rect::default();
        }
        let width = square_width(rects.iter().map(|rect| rect.area()).sum(), max_side);
        place(&mut rects, shapes, width);
        if let Some((upper, lower, rows)) = stack {
            rects[upper].height -= rows;
            rects[lower] = Rect { y: rects[upper].y + rects[upper].height, height: rows, ..rects[upper] };
        }
        if rects.iter().all(|rect| rect.y + rect.height <= max_side) {
            break;
        }
    }
    rects
}

/// Lays out whole buffers of these widths and heights in the least area, if they fit `max_side`.
pub(crate) fn pack_tightly(sizes: &[[u32; 2]], max_side: u32) -> Option<Vec<Rect>> {
    let shapes: Vec<Shape> = sizes.iter().map(|&[width, height]| Shape::Grid { width, height }).collect();
    let mut widths: Vec<u32> = sizes.iter().map(|[width, _]| width.next_multiple_of(GRID_ALIGNMENT)).collect();
    widths.sort_by_key(|&width| Reverse(width));
    let with_first_row_of = |count: usize| {
        let mut rects: Vec<Rect> = shapes.iter().map(|shape| shape.rect(max_side, max_side)).collect();
        place(&mut rects, &shapes, widths[..count].iter().sum());
        rects
    };
    let fits = |rects: &Vec<Rect>| Rect::around(rects).width.max(Rect::around(rects).height) <= max_side;
    (1..=sizes.len()).map(with_first_row_of).filter(fits).min_by_key(|rects| Rect::around(rects).area())
}

/// Puts each rectangle, widest first, at the highest free corner of those before it.
fn place(rects: &mut [Rect], shapes: &[Shape], width: u32) {
    let width = rects.iter().map(|rect| rect.width).fold(width, u32::max);
    let mut order: Vec<usize> = (0..rects.len()).collect();
    order.sort_by_key(|&index| Reverse((rects[index].width, rects[index].height)));
    let mut placed: Vec<Rect> = Vec::new();
    for index in order {
        let aligned = |length: u32| length.next_multiple_of(shapes[index].alignment());
        let corners =
            placed.iter().flat_map(|it| [(it.x + it.width, it.y), (it.x, it.y + it.height), (0, it.y + it.height)]);
        let choices = corners.chain([(0, 0)]).map(|(x, y)| Rect { x: aligned(x), y: aligned(y), ..rects[index] });
        let free = choices.filter(|rect| rect.x + rect.width <= width && !placed.iter().any(|it| overlap(*it, *rect)));
        rects[index] = free.min_by_key(|rect| (rect.y, rect.x)).expect("there is room under the lowest rectangle");
        placed.push(rects[index]);
    }
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_regions_fit_beside_one_that_all_but_fills_the_texture() {
        let grid = Shape::Grid { width: 24, height: 8 };
        let shapes = [258, 4_100_000, 16_384, 33, 40_000, 4_096, 1].map(Shape::List);
        let rects = pack(&[&shapes[..], &[grid]].concat(), None, 2048);
        for (index, rect) in rects.iter().enumerate() {
            assert!(rect.x + rect.width <= 2048 && rect.y + rect.height <= 2048, "{rects:?}");
            assert!(rects[..index].iter().all(|other| !overlap(*other, *rect)), "{rects:?}");
        }
        for (shape, rect) in shapes.iter().zip(&rects) {
            assert!(matches!(*shape, Shape::List(quads) if rect.area() >= quads.into()));
        }
        assert_eq!((rects[7].width, rects[7].height, rects[7].x % 8, rects[7].y % 8), (24, 8, 0, 0));
    }
}
