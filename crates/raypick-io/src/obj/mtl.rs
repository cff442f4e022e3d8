//! Material libraries. Nothing in one stops a model loading: what is wrong is a warning.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::map::Map;
use super::names::{name, without_remark};
use super::statement;
use crate::geometry::linear_from_srgb;
use crate::limits::{ITEMS, at_most};
use crate::source::{Context, Input, Kind, Words, decoded, refuse_lfs_pointer};
use crate::text::quoted;
use crate::{AlphaMode, Error, Material, Opacity, OpacityChannel, Place, Texture};

/// The materials that an OBJ file uses, and the libraries that it names.
#[derive(Default)]
pub(super) struct Materials {
    index_of: HashMap<Vec<u8>, usize>,
    libraries: Vec<String>,
}

/// What the libraries say of one material.
#[derive(Clone, Default)]
struct Entry {
    is_defined: bool,
    color: Option<[f64; 3]>,
    opacity: Option<f64>,
    transparency: Option<f64>,
    shininess: Option<f64>,
    texture: Option<Texture>,
    opacity_map: Option<(Texture, Opacity)>,
}

impl Materials {
    pub(super) fn index_of(&mut self, name: &[u8]) -> Result<usize, String> {
        let next = self.index_of.len();
        let index = *self.index_of.entry(name.to_owned()).or_insert(next);
        at_most(self.index_of.len(), ITEMS, "materials").map(|()| index)
    }

    pub(super) fn add_library(&mut self, names: &[u8]) {
        self.libraries.push(String::from_utf8_lossy(names).into_owned());
    }

    pub(super) fn load(self, context: &mut Context) {
        let mut entries = vec![Entry::default(); self.index_of.len()];
        let (mut seen, mut paths) = (HashSet::new(), Vec::new());
        for names in &self.libraries {
            for path in find_libraries(names, context) {
                if seen.insert(path.clone()) {
                    let index_of = |name: &[u8]| self.index_of.get(name).copied();
                    if let Err(error) = Self::read_library(&path, index_of, &mut entries, context) {
                        context.warn(error.in_file(&path).to_string());
                    }
                    context.model.files.push(path.clone());
                    paths.push(path);
                }
            }
        }
        self.match_without_remarks(&paths, &mut entries, context);
        context.model.materials = entries.iter().map(|entry| entry.material(context)).collect();
        if !entries.is_empty() && context.model.materials.iter().all(|material| material.base_color[3] == 0.0) {
            context
                .warn("every material is clear (`d 0`), so nothing that has one is drawn or picked; `d 1` is opaque");
        }
        for (name, index) in self.index_of {
            context.model.materials[index].name = String::from_utf8_lossy(&name).into_owned();
        }
    }

    /// Looks again for the materials that no library has, so that `usemtl Red #roof` finds `newmtl Red #brick`.
    fn match_without_remarks(&self, paths: &[PathBuf], entries: &mut [Entry], context: &mut Context) {
        let missing: Vec<_> = self.index_of.iter().filter(|&(_, &index)| !entries[index].is_defined).collect();
        let place_of: HashMap<_, _> = missing.iter().map(|(name, _)| without_remark(name)).zip(0..).collect();
        let mut found = vec![Entry::default(); missing.len()];
        for path in paths.iter().filter(|_| !missing.is_empty()) {
            // The first reading has warned of any error.
            _ = Self::read_library(path, |name| place_of.get(without_remark(name)).copied(), &mut found, context);
        }
        for (name, &index) in missing {
            entries[index] = found[place_of[without_remark(name)]].clone();
        }
    }

    /// Fills in the entries that `index_of` gives for the library's names. The first definition of a name wins.
    fn read_library(
        path: &Path,
        index_of: impl Fn(&[u8]) -> Option<usize>,
        entries: &mut [Entry],
        context: &mut Context,
    ) -> Result<(), Error> {
        let file = File::open(path).map_err(|error| Place::File.error(error))?;
        let mut input = Input::new(decoded(file));
        refuse_lfs_pointer(input.peek(64)?).map_err(|cause| Place::File.error(cause))?;
        // A library's textures are relative to the library.
        let beside = context.folder.as_ref().map(|folder| folder.beside(path));
        let model_folder = std::mem::replace(&mut context.folder, beside);
        let mut current = None;
        let mut each = |mut words: Words, line| {
            let keyword = words.word().to_ascii_lowercase();
            if keyword == b"newmtl" {
                current =
                    index_of(name(words)).filter(|&index| !std::mem::replace(&mut entries[index].is_defined, true));
            } else if let Some(index) = current
                && let Err(cause) = entries[index].set(&keyword, words, context)
            {
                context.warn(Place::Line(line).error(cause).in_file(path).to_string());
            }
            if keyword.starts_with(b"map_") || matches!(&keyword[..], b"bump" | b"norm" | b"disp" | b"decal" | b"refl")
            {
                context.unread_image_file(&Map::parse(words).path);
            }
            Ok(())
        };
        let mut outcome = Ok(true);
        while outcome == Ok(true) {
            outcome = statement(&mut input, &mut Vec::new(), &mut each);
        }
        context.folder = model_folder;
        outcome.map(drop)
    }
}

/// The format parts several names with spaces, but exporters write one name with spaces in it.
fn find_libraries(names: &str, context: &mut Context) -> Vec<PathBuf> {
    let is_library = |name: &str| name.to_ascii_lowercase().ends_with(".mtl");
    let whole = names.trim_matches('"');
    let is_list = names.split_whitespace().all(is_library) && context.find(whole, Kind::Materials).is_err();
    let names = if is_list { names.split_whitespace().collect() } else { vec![whole] };
    let found = names.into_iter().filter_map(|name| {
        let warning = |why| format!("material library {} is left out: {why}", quoted(name));
        context.find(name, Kind::Materials).map_err(|why| context.warn(warning(why))).ok()
    });
    found.collect()
}

impl Entry {
    fn set(&mut self, keyword: &[u8], mut words: Words, context: &mut Context) -> Result<(), String> {
        match keyword {
            b"kd" => {
                let red = words.number()?;
                self.color = Some(if words.at_end() { [red; 3] } else { [red, words.number()?, words.number()?] });
            }
            b"d" => self.opacity = Some(words.number()?),
            b"tr" => self.transparency = Some(words.number()?),
            b"ns" => self.shininess = Some(words.number()?),
            b"map_kd" => self.texture = texture(words, context).map(|(texture, _)| texture),
            b"map_d" => self.opacity_map = texture(words, context),
            _ => {}
        }
        Ok(())
    }

    fn material(&self, context: &mut Context) -> Material {
        let [red, green, blue] = self.color.map_or([1.0; 3], |color| color.map(linear_from_srgb));
        // Exporters disagree on which way `Tr` runs, and none means a surface to vanish by it.
        let from_transparency = self.transparency.filter(|&x| x < 1.0).map(|x| 1.0 - x);
        let opacity = self.opacity.or(from_transparency).filter(|x| !x.is_nan());
        let alpha = opacity.map_or(1.0, |x| x.clamp(0.0, 1.0) as f32);
        // The two images become one, laid on as the opacity map is, since that decides the picks.
        let color = self.texture.map(|texture| texture.image);
        let masked = self.opacity_map.and_then(|(map, mut opacity)| {
            if Some(map.image) == color {
                // The black of a colour image is no hole, so that is read by its alpha unless an option says otherwise.
                if opacity == Opacity::default() {
                    return None;
                }
                opacity.channel.get_or_insert(OpacityChannel::Alpha);
            }
            Some(Texture { image: context.masked_image(color, map.image, opacity), ..map })
        });
        Material {
            base_color: [red, green, blue, alpha],
            texture: masked.or(self.texture),
            alpha_mode: if alpha < 1.0 || self.opacity_map.is_some() { AlphaMode::Blend } else { AlphaMode::Opaque },
            double_sided: true,
            // The usual match of a Phong exponent to a microfacet lobe.
            roughness: self.shininess.map_or(1.0, |x| (2.0 / (x.max(0.0) + 2.0)).powf(0.25) as f32),
            ..Material::default()
        }
    }
}

fn texture(words: Words, context: &mut Context) -> Option<(Texture, Opacity)> {
    let Map { path, texture, opacity } = Map::parse(words);
    Some((Texture { image: context.image_file(&path)?, ..texture }, opacity))
}
