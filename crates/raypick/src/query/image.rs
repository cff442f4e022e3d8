//! The hit at every pixel.

use super::buffer::{Canvas, Content, TILE, Winner};
use super::region::grid::Grid;
use super::{Hit, Query};
use crate::camera::{Camera, Pixel};
use crate::error::{Result, require};
use crate::parallel;
use crate::scene::{Handle, InstanceRef, Presence};

/// The most pixels in one image.
const MAX_PIXELS: u64 = 1 << 28;

/// What a pick finds at each pixel centre of a picture, or of a window in it: see [`Query::image`].
///
/// Its pixels are counted from its own top left corner. It borrows the scene, so it is never stale.
pub struct HitImage<'a> {
    query: Query<'a>,
    camera: Camera,
    grid: Grid,
    /// Row by row.
    tiles: Vec<Part>,
}

/// One tile's pixels, with its apron. The vectors are empty if it shows nothing.
struct Part {
    slots: Vec<u32>,
    primitives: Vec<u32>,
    distances: Vec<f32>,
    /// Where the first pixel that is not in the apron is, and how far apart the rows are.
    first: usize,
    stride: usize,
}

/// What is at one pixel of a [`HitImage`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PixelHit {
    /// The object.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for it.
    pub id: u64,
    /// As [`Hit::primitive`].
    pub primitive: Option<u32>,
    /// [`Hit::distance`], as a depth buffer has it: to about six digits, and fewer on a surface that is seen edge on.
    pub distance: f32,
}

impl<'a> Query<'a> {
    /// What [`pick`](Self::pick) finds at the centre of every pixel, with no radius. It runs on every core, needs no index
    /// and no GPU, and takes 12 bytes for each pixel near something. A picture of more than 2²⁸ pixels is an error.
    ///
    /// ```
    /// use raypick::{Angle, Camera, Lens, Matrix4, Object, Scene, Shape, Vec3, Viewport};
    ///
    /// let mut scene = Scene::new();
    /// scene.insert(Object::new(Shape::sphere([0.0, 0.0, -3.0], 1.0)).with_id(7), Matrix4::IDENTITY)?;
    /// let lens = Lens::perspective(Angle::degrees(60.0));
    /// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(65, 49))?;
    ///
    /// let image = scene.image(&camera)?;
    /// assert_eq!(image.get([32, 24]).map(|pixel| pixel.id), Some(7));
    /// assert_eq!(image.hit([32, 24]).unwrap().normal, Vec3::Z);
    ///
    /// let depths: Vec<f32> = image.map(|pixel| pixel.map_or(f32::INFINITY, |pixel| pixel.distance));
    /// assert_eq!((depths.len(), depths[0]), (65 * 49, f32::INFINITY));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "depth_image", alias = "id_buffer", alias = "visibility_buffer", alias = "segmentation")]
    pub fn image(&self, camera: &Camera) -> Result<HitImage<'a>> {
        self.image_of(camera, [0, 0], camera.viewport().resolution())
    }

    /// [`image`](Self::image), for a window of the picture. Its `corner` and its `size` are in the picture's own pixels, and
    /// one that sticks out of the picture is an error.
    pub fn image_of(&self, camera: &Camera, corner: [u32; 2], size: [u32; 2]) -> Result<HitImage<'a>> {
        let fits = |axis: usize| {
            u64::from(corner[axis]) + u64::from(size[axis]) <= camera.viewport().resolution()[axis].into()
        };
        let picture = camera.viewport().resolution();
        require(
            fits(0) && fits(1),
            "the image's window",
            "sticks out of the picture",
            format_args!("{size:?} from {corner:?}, in {picture:?}"),
        )?;
        require(u64::from(size[0]) * u64::from(size[1]) <= MAX_PIXELS, "the image", "has more than 2^28 pixels", size)?;
        let (grid, has_strokes) =
            (Grid::of_pixels(camera.viewport(), corner, size), self.scene.paddings().has_strokes());
        let tiles = self.with_sorted_exclusions(|query| {
            let apron = if has_strokes { Canvas::apron_for_strokes(self, &grid) } else { 0 };
            let canvas = Canvas::new(query, camera, grid, Content::Picks, apron);
            canvas.map_tiles(|mut tile| {
                canvas.draw(&mut tile);
                let (first, stride) = (tile.index([tile.inner[0].start, tile.inner[1].start]), tile.grid.size[0]);
                let (slots, primitives, distances) = tile.into_image(camera);
                Part { slots, primitives, distances, first, stride }
            })
        });
        Ok(HitImage { query: *self, camera: *camera, grid, tiles })
    }
}

impl<'a> HitImage<'a> {
    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.grid.size.map(|count| count as u32)
    }

    /// Where the centre of a pixel is in the window.
    pub fn center(&self, pixel: [u32; 2]) -> Pixel {
        self.grid.pixel(pixel.map(|at| at as usize))
    }

    /// What is at a column and a row; `None` on a miss or a blocker, and outside the image.
    #[inline]
    pub fn get(&self, pixel: [u32; 2]) -> Option<PixelHit> {
        let (instance, primitive, distance) = self.find(pixel)?;
        // A line's or a point's distance is that of its middle, which is on another ray.
        let distance = if instance.form().is_strokes() { self.hit(pixel)?.distance as f32 } else { distance };
        Some(PixelHit { object: instance.handle, id: instance.object.id, primitive, distance })
    }

    /// The whole hit at a pixel, with its point and its normal: the same bits as a pick gives. It is worked out now, from
    /// the one primitive.
    pub fn hit(&self, pixel: [u32; 2]) -> Option<Hit> {
        let (instance, primitive, _) = self.find(pixel)?;
        self.query.hit_at_pixel(&self.camera, self.center(pixel), instance, primitive)
    }

    /// What `keep` takes from each pixel, row by row, on every core.
    pub fn map<T: Send>(&self, keep: impl Fn(Option<PixelHit>) -> T + Send + Sync) -> Vec<T> {
        self.tabulate(|pixel| keep(self.get(pixel)))
    }

    /// The same for each whole [`hit`](Self::hit).
    pub fn map_hits<T: Send>(&self, keep: impl Fn(Option<Hit>) -> T + Send + Sync) -> Vec<T> {
        self.tabulate(|pixel| keep(self.hit(pixel)))
    }

    /// Each pixel's depth, row by row, as a depth sensor gives it: its distance along the camera's
    /// [`forward`](Camera::forward) direction, and not along its own ray. It is infinite where nothing is hit.
    #[doc(alias = "z_depth")]
    pub fn depths(&self) -> Vec<f32> {
        let [width, height] = self.size();
        parallel::concat(&Vec::from_iter(0..height), |_| width as usize, |&row| self.depths_in(row).into_iter())
    }

    fn depths_in(&self, row: u32) -> Vec<f32> {
        let (camera, width, down) = (&self.camera, self.grid.size[0], row as usize);
        let [first, second] = [0, 1].map(|column| camera.step_in_depth(self.center([column, row])));
        let (mut depths, mut last_surface) = (vec![f32::INFINITY; width], u32::MAX);
        let parts = &self.tiles[down / TILE * width.div_ceil(TILE)..];
        for (tile, (part, depths)) in parts.iter().zip(depths.chunks_mut(TILE)).enumerate() {
            let start = part.first + down % TILE * part.stride;
            let (Some(slots), Some(distances)) = (part.slots.get(start..), part.distances.get(start..)) else {
                continue;
            };
            for (place, (depth, (&slot, &distance))) in depths.iter_mut().zip(slots.iter().zip(distances)).enumerate() {
                let column = (tile * TILE + place) as u32;
                if slot == u32::MAX {
                    continue;
                } else if slot != last_surface {
                    let Some((instance, ..)) = self.find([column, row]) else { continue };
                    if instance.form().is_strokes() {
                        // The middle of a line or a point is on another ray.
                        let ahead = |hit: Hit| (hit.point - camera.position()).dot(camera.forward()) as f32;
                        *depth = self.hit([column, row]).map_or(f32::INFINITY, ahead);
                        continue;
                    }
                    last_surface = slot;
                }
                let step = first + (second - first) * f64::from(column);
                *depth = distance / (step.dot(step) as f32).sqrt();
            }
        }
        depths
    }

    /// What `each` makes of every column and row, row by row, on every core.
    pub fn tabulate<T: Send>(&self, each: impl Fn([u32; 2]) -> T + Send + Sync) -> Vec<T> {
        let [width, height] = self.size();
        parallel::tabulate(width as usize * height as usize, 4096, |index| {
            each([index as u32 % width, index as u32 / width])
        })
    }

    #[inline]
    fn find(&self, pixel: [u32; 2]) -> Option<(InstanceRef<'a>, Option<u32>, f32)> {
        let ([column, row], [width, height]) = ([pixel[0] as usize, pixel[1] as usize], self.grid.size);
        let part =
            (column < width && row < height).then(|| &self.tiles[row / TILE * width.div_ceil(TILE) + column / TILE])?;
        let index = part.first + row % TILE * part.stride + column % TILE;
        let winner = Winner {
            slot: *part.slots.get(index).filter(|&&slot| slot != u32::MAX)?,
            primitive: part.primitives[index],
        };
        let instance = self.query.scene.in_slot(winner.slot).filter(|it| it.object.presence != Presence::Blocker)?;
        Some((instance, winner.number(), part.distances[index]))
    }
}

impl std::fmt::Debug for HitImage<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HitImage({} by {})", self.grid.size[0], self.grid.size[1])
    }
}
