// Bundles the package into dist/, with the wasm modules inside the scripts, and into dist/node/, with them beside.

import { readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "rolldown";

const input = { plain: "src/index.ts", three: "src/three/index.ts", "three-tools": "src/three/tools/index.ts" };

/** Keeps the commonest bytes of wasm among the printable characters. */
const SHIFT = 40;

/** As a string of a character a byte, a module needs no fetch and no help from a bundler. That gzips far better than base64. */
function inside(path) {
  const text = Buffer.from(readFileSync(path).map((byte) => byte + SHIFT)).toString("latin1");
  return `export default function () {
    const text = ${JSON.stringify(text)};
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i) - ${SHIFT};
    return bytes;
  }`;
}

/** Node starts sooner from a file. */
function beside(path) {
  this.emitFile({ type: "asset", fileName: basename(path), source: readFileSync(path) });
  return `import { readFileSync } from "node:fs";
    export default () => readFileSync(new URL("${basename(path)}", import.meta.url));`;
}

rmSync("dist", { recursive: true, force: true });
for (const [dir, handler] of Object.entries({ dist: inside, "dist/node": beside })) {
  const plugins = [{ name: "wasm", load: { filter: { id: /\.wasm$/ }, handler } }];
  const output = { dir, chunkFileNames: "shared-[hash].js", comments: { jsdoc: false } };
  await build({ input, output, plugins, external: ["three", "node:fs"], moduleTypes: { ".wasm": "js" } });
}
