//! The snippet of docs/bevy.md that needs Bevy's renderer, word for word.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy_raypick::{AlphaTest, PickMaterial, PickMaterialPlugin, PickableMaterial, RayCast, RaypickPlugin};

#[derive(Asset, AsBindGroup, Clone, TypePath)]
struct Leaves { texture: Handle<Image> }

impl Material for Leaves {}

#[test]
#[allow(non_local_definitions, reason = "the snippet has the impl beside the call")]
fn a_material_of_ones_own_says_where_it_is_drawn() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), bevy::mesh::MeshPlugin, PickingPlugin, RaypickPlugin));
    app.init_asset::<Image>().init_asset::<Leaves>();

    impl PickableMaterial for Leaves {
        fn pick_material(&self) -> PickMaterial {
            PickMaterial { alpha_test: AlphaTest::Mask(0.5), texture: Some(self.texture.id()), ..Default::default() }
        }
    }
    app.add_plugins(PickMaterialPlugin::<MeshMaterial3d<Leaves>>::default());

    for (image, hits) in [(Image::transparent(), 0), (Image::default(), 1)] {
        let world = app.world_mut();
        let (texture, mesh) = (world.add_asset(image), world.add_asset(crate::cases::square()));
        let leaves = world.add_asset(Leaves { texture });
        world.spawn((Mesh3d(mesh), MeshMaterial3d::<Leaves>(leaves)));
        app.update();
        let cast = |ray_cast: RayCast| {
            let settings = MeshRayCastSettings::default().with_visibility(RayCastVisibility::Any);
            ray_cast.cast_ray(Ray3d::new(Vec3::Z, Dir3::NEG_Z), &settings).len()
        };
        assert_eq!(app.world_mut().run_system_once(cast).unwrap(), hits);
    }
}
