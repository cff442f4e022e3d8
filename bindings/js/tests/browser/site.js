// Folders on a localhost server, and a headless Chromium to visit them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { preview } from "vite";

export const PACKAGE = fileURLToPath(new URL("../../", import.meta.url));

/** Long enough for a software GPU on a busy machine. Nothing waits this long unless it fails. */
const PATIENCE = 180_000;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-quic",
  ],
  timeout: PATIENCE,
});
/** @type {{ close(): Promise<void> }[]} */
export const toClose = [browser];
after(() => Promise.all(toClose.map((it) => it.close())));

/** @type {Error[]} */
const uncaught = [];
afterEach(() => assert.deepEqual(uncaught.splice(0), []));

/**
 * Serves a folder's files as they are, and returns its address.
 * @param {string} folder
 */
export async function serve(folder) {
  const server = await preview({
    configFile: false,
    logLevel: "error",
    appType: "mpa",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, cors: true },
  });
  toClose.push(server);
  return server.resolvedUrls.local[0];
}

/**
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(address, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => uncaught.push(error));
  await page.goto(address);
  return page;
}

/** Opens a page of the package's own, and returns a way to call what the modules beside it export. */
export async function openPages() {
  const page = await visit(`${await serve(PACKAGE)}tests/browser/pages/index.html`);
  /** @type {(module: string, ...parameters: unknown[]) => Promise<any>} */
  return (...call) =>
    page.evaluate(async ([module, ...parameters]) => (await import(`./${module}.js`)).default(...parameters), call);
}
