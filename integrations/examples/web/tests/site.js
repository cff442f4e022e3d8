// The page and the built modules on a localhost server, and a headless Chromium to visit it.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const TARGET = process.env.CARGO_TARGET_DIR ?? here("../../../../target");
export const MODULES = {
  cubes: readFileSync(`${TARGET}/wasm32-unknown-unknown/debug/cubes_web.wasm`),
  digest: readFileSync(`${TARGET}/wasm32-unknown-unknown/debug/examples/digest.wasm`),
};

/** @type {Record<string, [type: string, body: Buffer] | undefined>} */
const FILES = {
  "/": ["text/html", readFileSync(here("../page/index.html"))],
  "/main.js": ["text/javascript", readFileSync(here("../page/main.js"))],
  "/renderer.js": ["text/javascript", readFileSync(here("../page/renderer.js"))],
  "/cubes.wasm": ["application/wasm", MODULES.cubes],
  "/digest.wasm": ["application/wasm", MODULES.digest],
};

/** Long enough for a software GPU on a busy machine. Nothing waits this long unless it fails. */
const PATIENCE = 120_000;

export async function openSite() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    timeout: PATIENCE,
  });
  const server = createServer((request, response) => {
    const file = FILES[request.url ?? ""];
    response.writeHead(file ? 200 : 404, { "content-type": file?.[0] ?? "text/plain" }).end(file?.[1]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  return {
    /** @param {import("playwright-core").BrowserContextOptions} options */
    async visit(options) {
      const page = await browser.newPage(options);
      page.setDefaultTimeout(PATIENCE);
      page.on("pageerror", (error) => {
        throw error;
      });
      await page.goto(`http://127.0.0.1:${port}/`);
      // The first frame gives the canvas its size.
      await page.waitForSelector("canvas[width]");
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
