//! What a clip does to flags and materials, as it is drawn and as it is picked.

use std::sync::Arc;

use raypick::{Aabb, Camera, Lens, Vec3, Viewport};
use raypick_io::{
    AlphaMode, Clip, Filter, Image, ImageSource, Interpolation, Material, MaterialProperty, Moment, NodeProperty,
    PointerChannel, Target, Texture,
};
use raypick_viewer::render::{GpuModel, Renderer, Shot, View};

use super::compare::{Picker, Tally};
use crate::common::{gpu, model_of, sheet};

#[test]
#[ignore = "needs a GPU"]
fn animated_flags_alpha_and_uv_transforms_are_drawn_as_they_are_picked() {
    // A sheet that fills the view, of which a texture cuts away the left half.
    let mut leaf = sheet(1.0, 0.0, 1);
    leaf.uv_sets = vec![Arc::new(leaf.positions.iter().map(|&[x, y, _]| [x, y].map(|it| 0.5 + 0.5 * it)).collect())];
    leaf.material = Some(0);
    let mut model = model_of([leaf]);
    let mut png = std::io::Cursor::new(Vec::new());
    let half_clear = image::RgbaImage::from_raw(2, 1, vec![9, 9, 9, 0, 9, 9, 9, 255]).unwrap();
    half_clear.write_to(&mut png, image::ImageFormat::Png).unwrap();
    model.images.push(Image { name: String::new(), source: ImageSource::Bytes(png.into_inner().into()) });
    let texture = Some(Texture { filter: Filter::Nearest, ..Texture::new(0) });
    model.materials.push(Material { texture, alpha_mode: AlphaMode::Mask { cutoff: 0.5 }, ..Material::default() });

    let (lens, viewport) = (Lens::orthographic(2.0), Viewport::new(16, 16));
    let camera = Camera::look_at(Vec3::Z * 5.0, Vec3::ZERO, Vec3::Y, lens, viewport).unwrap();
    let shot = Shot::new(View::of(&camera, Aabb::new([-1.0; 3], [1.0; 3])));
    let mut renderer = Renderer::new(gpu());
    let mut drawn = GpuModel::new(gpu(), &model, &model.pose(None)).unwrap();

    let material = |property| Target::Material(0, property);
    for (target, value, pixels) in [
        (material(MaterialProperty::AlphaCutoff), vec![0.0], 256),
        (material(MaterialProperty::BaseColor), vec![1.0, 1.0, 1.0, 0.25], 0),
        (material(MaterialProperty::UvOffset), vec![0.25, 0.0], 128),
        (material(MaterialProperty::UvRotation), vec![std::f32::consts::FRAC_PI_2], 128),
        (material(MaterialProperty::UvScale), vec![0.0, 0.0], 0),
        // This one changes no material, so the last one's must be undone.
        (Target::Node(0, NodeProperty::Visible), vec![1.0], 128),
        (Target::Node(0, NodeProperty::Visible), vec![0.0], 0),
    ] {
        let (times, values) = (Arc::new(vec![0.0]), Arc::new(value));
        let channel = PointerChannel { target, interpolation: Interpolation::Step, times, values };
        model.clips = vec![Clip { pointer_channels: vec![channel], ..Clip::default() }];
        let pose = model.pose(Some(Moment { clip: 0, seconds: 0.0 }));
        drawn.set_pose(&model, &pose, &Default::default());
        for drawn in [&drawn, &GpuModel::new(gpu(), &model, &pose).unwrap()] {
            let mut tally = Tally::default();
            tally.add(&mut renderer, drawn, &shot, &Picker::new(&model, &pose), &camera, 2.0);
            assert_eq!((tally.same, tally.wrong.len()), (pixels, 0), "{target:?}: {tally:?}");
        }
    }
}
