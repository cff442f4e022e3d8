// The packed tarball in a new project, used as the README and the manual say.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build, createServer } from "vite";
import { PACKAGE, serve, toClose, visit } from "./site.js";

const root = mkdtempSync(join(tmpdir(), "raypick-"));
after(() => rmSync(root, { recursive: true }));

/** @type {(program: string, ...words: string[]) => string} */
const run = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });
/** @type {(path: string) => string} */
const read = (path) => readFileSync(join(PACKAGE, path), "utf8");
const [README, MANUAL] = [read("README.md"), read("../../docs/three.md")];

const others = [
  "three",
  "react",
  "react-dom",
  "@react-three/fiber",
  "@types/three",
  "@types/react",
  "@types/react-dom",
];
const pinned = others.map((name) => `${name}@${JSON.parse(read(`node_modules/${name}/package.json`)).version}`);
cpSync(`${PACKAGE}tests/browser/project`, root, { recursive: true });
writeFileSync(`${root}/package.json`, '{ "private": true, "type": "module" }');
const tarball = run("npm", "pack", "--silent", "--ignore-scripts", PACKAGE).trim();
run("npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", `./${tarball}`, ...pinned);

test("the examples that show their output give it, in Node", () => {
  const examples = [...(README + MANUAL).matchAll(/```js\n((?:(?!```).)*)```\n\n```text\n(.*?)```/gs)];
  assert.equal(examples.length, 2);
  for (const [, code, output] of examples) assert.equal(run("node", "--input-type=module", "--eval", code), output);
});

test("its types check", () => {
  writeFileSync(
    `${root}/rest.ts`,
    'export { Geometry, Scene } from "raypick"; export { Picker } from "raypick/three/tools";',
  );
  const settings = ["--noEmit", "--strict", "--skipLibCheck", "--jsx", "react-jsx", "--module", "nodenext"];
  assert.equal(run(`${PACKAGE}node_modules/.bin/tsc`, ...settings, "main.tsx", "rest.ts"), "");
});

test("a plain module script picks, and downloads only the raycaster", async (t) => {
  const [importMap, example] = [MANUAL.match(/```html\n([^`]*)```/)[1], README.match(/```js\n(.*?)```/s)[1]];
  const script = example.replace(/console\.log\((.*)\)/, "document.title = $1");
  writeFileSync(`${root}/plain.html`, `<!doctype html>${importMap}<script type="module">${script}</script>`);
  const page = await visit(`${await serve(root)}plain.html`);
  assert.ok(README.includes(`\`\`\`text\n${await page.title()}\n`), `it printed "${await page.title()}"`);

  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
  );
  const scripts = fetched.filter((path) => path.includes("/raypick/")).map((path) => readFileSync(root + path));
  assert.ok(scripts.length > 0 && !scripts.some((script) => script.includes("world_explain")));
  t.diagnostic(`${Math.round(scripts.reduce((sum, script) => sum + gzipSync(script).length, 0) / 1000)} kB gzipped`);
  await page.close();
});

/** @param {string} address */
async function assertFiberGetsEvents(address) {
  const page = await visit(address);
  await page.waitForFunction(() => document.title === "drawn");
  // On the wall, on its clipped half, and on the proxy. The hidden mesh covers them all.
  for (const [x, y] of [
    [288, 180],
    [288, 220],
    [124, 192],
  ])
    await page.mouse.click(x, y);
  const events = [
    "over wall",
    "click wall at 2.2,0.5,0.0",
    "out wall",
    "missed",
    "over proxy",
    "click proxy at -1.9,0.2,0.0",
    "",
  ];
  assert.deepEqual((await page.textContent("output")).replaceAll("-0.0", "0.0").split(";"), events);
  await page.close();
}

test("a fiber app gets its events from Vite's dev server", async () => {
  assert.ok(readFileSync(`${root}/main.tsx`, "utf8").includes(MANUAL.match(/onCreated=.*\)\}/)[0]));
  const server = await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  toClose.push(await server.listen());
  await assertFiberGetsEvents(server.resolvedUrls.local[0]);
});

test("and from Vite's build, which leaves the tools out", async () => {
  await build({ root, logLevel: "error" });
  await assertFiberGetsEvents(await serve(`${root}/dist`));
  const bundle = readdirSync(`${root}/dist/assets`)
    .map((name) => readFileSync(`${root}/dist/assets/${name}`, "utf8"))
    .join();
  assert.deepEqual(
    ["world_cast", "world_explain"].map((name) => bundle.includes(name)),
    [true, false],
  );
});
