//! The sides and cut-outs of an object and its parts, as materials.

use std::collections::HashMap;
use std::ops::Range;

use image::ImageEncoder as _;
use image::codecs::png::PngEncoder;
use raypick::{AlphaMask, Cutout, Geometry, Object, Shape, Sides, Winding};
use raypick_io::{AlphaMode, Image, ImageSource, Material, Texture};

/// A capture holds no colours. These tell its objects apart, and leave the bright ones to the drawing.
const COLORS: [[f32; 3]; 4] = [[0.32, 0.37, 0.48], [0.45, 0.38, 0.3], [0.28, 0.42, 0.38], [0.42, 0.32, 0.42]];

/// One way in which some of an object's primitives are drawn.
#[derive(Debug)]
pub struct Finish {
    pub material: Material,
    /// Whether triangles must be turned over, since the renderer draws those that are counter-clockwise.
    pub is_reversed: bool,
    /// The numbers of the primitives, in rising order.
    pub ranges: Vec<Range<u32>>,
}

#[derive(Default)]
pub struct Finishes {
    /// The model's image for each mask, by its address in the capture and its size.
    images: HashMap<(usize, [u32; 2]), Option<usize>>,
}

impl Finishes {
    /// The finishes of the object with this number, which has `count` primitives. Parts that are drawn alike share one.
    pub fn of(&mut self, object: &Object, number: usize, count: u32, images: &mut Vec<Image>) -> Vec<Finish> {
        // Only triangles of the caller's own have a winding.
        let has_winding = matches!(
            object.geometry,
            Geometry::Mesh(_) | Geometry::Heightfield(_) | Geometry::Shape(Shape::Triangle(_))
        );
        let is_clockwise = has_winding && object.winding == Winding::Clockwise;
        let [red, green, blue] = COLORS[number % COLORS.len()];
        let (mut finishes, mut places) = (Vec::new(), HashMap::new());
        for (range, sides, cutout) in stretches(object, count) {
            let (base_color, double_sided) = ([red, green, blue, 1.0], sides == Sides::Both);
            let mut material = Material { base_color, double_sided, ..Material::default() };
            cutout.iter().for_each(|cutout| self.cut_out(&mut material, cutout, images));
            let is_reversed = is_clockwise != (sides == Sides::Back);
            let place = *places.entry(format!("{material:?} {is_reversed}")).or_insert_with(|| {
                finishes.push(Finish { material, is_reversed, ranges: Vec::new() });
                finishes.len() - 1
            });
            finishes[place].ranges.push(range);
        }
        finishes
    }

    fn cut_out(&mut self, material: &mut Material, cutout: &Cutout, images: &mut Vec<Image>) {
        let &Cutout { cutoff, factor, ref mask, wrap, filter, uv_transform, .. } = cutout;
        material.alpha_mode = AlphaMode::Mask { cutoff: (cutoff as f32).max(f32::MIN_POSITIVE) };
        material.base_color[3] = factor as f32;
        let Some(mask) = mask else { return };
        let image = self.images.entry((mask.alphas().as_ptr().addr(), mask.size())).or_insert_with(|| {
            images.push(image_of(mask)?);
            Some(images.len() - 1)
        });
        material.texture = image.map(|image| Texture { wrap, filter, uv_transform, ..Texture::new(image) });
    }
}

/// Each part, and each gap around the parts, where the object's own flags apply. An object with no parts is one gap.
fn stretches(object: &Object, count: u32) -> Vec<(Range<u32>, Sides, &Option<Cutout>)> {
    let (mut stretches, mut end) = (Vec::new(), 0);
    for part in object.parts.iter() {
        stretches.push((end..part.triangles.start, object.sides, &object.cutout));
        stretches.push((part.triangles.clone(), part.sides, &part.cutout));
        end = part.triangles.end;
    }
    stretches.push((end..count, object.sides, &object.cutout));
    stretches.retain(|(range, ..)| !range.is_empty() || count == 0);
    stretches
}

fn image_of(mask: &AlphaMask) -> Option<Image> {
    let (texels, mut png) = (mask.alphas().iter().flat_map(|&alpha| [255, alpha]).collect::<Vec<_>>(), Vec::new());
    let [width, height] = mask.size();
    PngEncoder::new(&mut png).write_image(&texels, width, height, image::ExtendedColorType::La8).ok()?;
    Some(Image { name: "a captured mask".to_owned(), source: ImageSource::Bytes(png.into()) })
}
