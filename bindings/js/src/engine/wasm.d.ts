/** `scripts/bundle.js` turns a module into a function that gives its bytes. */
declare module "*.wasm" {
  export default function bytes(): Uint8Array<ArrayBuffer>;
}
