//! `raypick explain`.

use std::io;
use std::path::{Path, PathBuf};

use raypick::detective::{Explanation, Filter, Question, Verdict};
use raypick::{Camera, Pixel};
use raypick_io::{Format, printable};

use super::replay::Numbering;
use crate::failure::{Failure, Result};
use crate::flags::{CameraFlags, OutputFlags, PickFlags, PointFlags, PoseFlags, values};
use crate::opened::Opened;
use crate::output::files::{is_same_output, save_with};
use crate::output::{self, Answer, Explained, Found, Output, Tested, VerdictRecord};

#[derive(clap::Args)]
pub struct Explain {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    /// A pixel, from the top left corner, with centres at +0.5. May be repeated
    #[arg(long, required = true, value_name = "X,Y", value_parser = values::numbers::<2>, allow_hyphen_values = true)]
    at: Vec<[f64; 2]>,
    /// Ask about this object, wherever it is, and not about the nearby ones. May be repeated
    #[arg(long, value_name = "NAME_OR_ID")]
    object: Vec<String>,
    /// Draw the pick from the side, with a close-up of what the pointer was over
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Save the pick, for `raypick replay` and `raypick view`
    #[arg(long, value_name = "OUT.raypick")]
    capture: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    picking: PickFlags,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Explain {
    pub fn run(self) -> Result {
        let outputs: Vec<_> = self.png.iter().chain(&self.capture).collect();
        if self.at.len() > 1 && !outputs.is_empty() {
            return Err(Failure::usage("--png and --capture hold one pick, so give --at once"));
        } else if matches!(outputs[..], [png, capture] if is_same_output(png, capture)) {
            return Err(Failure::usage("--png and --capture name the same file"));
        }
        let (opened, view) = self.camera.open(&self.file, &self.pose, &self.points)?;
        outputs.iter().try_for_each(|output| raypick_io::refuse_to_overwrite(output, &opened.model.files))?;
        if self.capture.is_some() {
            raypick_io::refuse_stray_buffers(&opened.model)?;
        }
        let camera = view.camera()?;
        // The files come before any output, so that they are written even if nobody reads that.
        let mut begun: Option<Output> = None;
        for &at in &self.at {
            let explained = self.explain(&opened, &camera, at)?;
            let begin = || self.output.begin(&[output::Question::AT, Explained::COLUMNS], &[]);
            begun.insert(begun.map_or_else(begin, Ok)?).print(&explained)?;
        }
        Ok(())
    }

    fn explain<'a>(&self, opened: &'a Opened, camera: &Camera, at: [f64; 2]) -> Result<Explained<'a>> {
        let query = opened.placed.scene.query(self.picking.options());
        let names = |_, id| Some(opened.name(id).to_owned());
        let (mut question, mut unknown) = (Question::at(Pixel::Physical(at)).with_names(&names), Vec::new());
        for wanted in &self.object {
            let ids = ids_of(opened, wanted);
            if ids.is_empty() {
                let sentence = format!("nothing in the file has the name or id {}", printable(wanted));
                unknown.push(VerdictRecord::absent(None, wanted, None, sentence));
                // No node has this id, and asking about it keeps the nearby objects out.
                question = question.about_id(u64::MAX);
            }
            question = ids.into_iter().fold(question, Question::about_id);
        }
        let explanation = query.explain(camera, question.clone());

        let draw = || self.png.as_ref().map_or(Ok(()), |path| self.draw(opened, &explanation, path));
        match &self.capture {
            None => draw()?,
            Some(path) => {
                let write = |out: &mut dyn io::Write| {
                    let capture = query.capture(camera, question).map_err(io::Error::other)?;
                    let capture = Numbering::note(capture, opened, explanation.hit);
                    out.write_all(&capture.to_bytes().map_err(io::Error::other)?)
                };
                save_with(path, write, draw)?;
            }
        }
        let findings = opened.placed.findings(&opened.model, &explanation);
        let records = findings.iter().filter_map(|(_, finding)| {
            let id = finding.subject.id.filter(|&id| id != u64::MAX)?;
            let (name, node) = (opened.name(id), opened.node(id));
            Some(match finding.subject.handle {
                // No flag sets layers, so only the file can have taken it off them.
                Some(_) if finding.verdict == (Verdict::Filtered { by: Filter::Layer }) => {
                    let sentence =
                        format!("{} is not selectable: the file lets picks pass through it", printable(name));
                    VerdictRecord::of(finding, node).with_sentence(sentence)
                }
                Some(_) => VerdictRecord::of(finding, node),
                None => {
                    let sentence = format!("{} holds no mesh that the scene shows", printable(name));
                    VerdictRecord::absent(Some(id), name, node, sentence)
                }
            })
        });
        Ok(Explained {
            answer: Answer { question: output::Question::At(at), found: Found::nearest(opened, explanation.hit) },
            objects: records.chain(unknown).collect(),
            tested: Tested::of(&explanation),
        })
    }

    #[cfg(feature = "viewer")]
    fn draw(&self, opened: &Opened, explanation: &Explanation, path: &Path) -> Result {
        use raypick_viewer::render::Style;

        let both_faces = self.picking.options().faces == raypick::Faces::Both;
        let style = Style { both_faces, ..Style::suiting(&opened.model) };
        super::render::save_picture(opened, path, |renderer, model| {
            raypick_viewer::picture_of_pick(renderer, model, opened.bounds(), style, explanation)
        })
    }

    #[cfg(not(feature = "viewer"))]
    fn draw(&self, _: &Opened, _: &Explanation, _: &Path) -> Result {
        Err(Failure::usage("--png needs the `viewer` feature, which this raypick was built without"))
    }
}

/// The object with this id, or else all that have this name. In OBJ, `Table/legs` also has the names of its `o` and `g`.
fn ids_of(opened: &Opened, wanted: &str) -> Vec<u64> {
    let all = 0..opened.model.nodes.len() as u64;
    let (object, group) = (format!("{wanted}/"), format!("/{wanted}"));
    let is_obj = opened.model.format == Format::Obj;
    let is_wanted = |name: &str| name == wanted || (is_obj && (name.starts_with(&object) || name.ends_with(&group)));
    match wanted.parse() {
        Ok(id) if all.contains(&id) => vec![id],
        _ => all.filter(|&id| is_wanted(opened.name(id))).collect(),
    }
}
