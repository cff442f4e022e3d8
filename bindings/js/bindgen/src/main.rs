//! `bindgen MODULE.wasm FOLDER NAME` writes `NAME.js`, `NAME.d.ts` and `NAME_bg.wasm` into the folder.

use anyhow::{Result, bail};
use walrus::ir::{BinaryOp, Binop, VisitorMut, dfs_pre_order_mut};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else { bail!("usage: bindgen MODULE.wasm FOLDER NAME") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    let mut output = bindgen.remove_name_section(true).remove_producers_section(true).generate_output()?;
    for (_, function) in output.wasm_mut().funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut QuickMinMax, function, function.entry_block());
    }
    output.emit(folder)
}

/// wasm's SIMD `min` and `max` pass NaNs on, which takes x86 eight instructions. `pmin` and `pmax` take it one. They come
/// from `fearless_simd`, which leaves the result for a NaN open, so raypick cannot tell the difference.
struct QuickMinMax;

impl VisitorMut for QuickMinMax {
    fn visit_binop_mut(&mut self, Binop { op }: &mut Binop) {
        *op = match *op {
            BinaryOp::F32x4Min => BinaryOp::F32x4PMin,
            BinaryOp::F32x4Max => BinaryOp::F32x4PMax,
            other => other,
        };
    }
}
