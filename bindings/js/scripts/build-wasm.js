// Builds the two wasm modules into generated/: `core` for the raycaster alone, and `full` with the tools.

import { spawnSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";

/** @param {string} message */
function fail(message) {
  console.error(`\nraypick cannot be built: ${message}`);
  process.exit(1);
}

/** @param {string[]} words */
function cargo(...words) {
  if (spawnSync("cargo", words, { stdio: "inherit" }).status !== 0) fail(`\`cargo ${words.join(" ")}\` failed.`);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const libraries = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
if (libraries.status !== 0)
  fail("it needs Rust 1.94 or later, and there is no working `rustc` on PATH. See https://rustup.rs.");
if (!existsSync(libraries.stdout.trim()))
  fail(`Rust has no standard library for wasm. Run \`rustup target add ${TARGET}\`.`);

const built = `${process.env.CARGO_TARGET_DIR ?? "target"}/${TARGET}/release/raypick_wasm.wasm`;
for (const [name, features] of Object.entries({ core: "", full: "tools" })) {
  cargo("build", "--locked", "--release", "--package", "raypick-wasm", "--target", TARGET, "--features", features);
  cargo("run", "--locked", "--quiet", "--package", "bindgen", "--", built, "generated", name);
  renameSync(`generated/${name}_bg.wasm`, `generated/${name}.wasm`);
}
