// Builds the demo into ../site. A page that is opened from the disk may load no module and fetch nothing, so it gets one
// classic script with the Draco decoder inside.

import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../site",
    emptyOutDir: true,
    assetsInlineLimit: (path) => path.includes("draco/gltf/"),
    chunkSizeWarningLimit: Infinity,
    cssCodeSplit: false,
    modulePreload: false,
    rolldownOptions: { output: { format: "iife" }, transform: { define: { "import.meta.url": "document.baseURI" } } },
  },
  plugins: [
    {
      name: "classic-script",
      apply: "build",
      transformIndexHtml: {
        order: "post",
        handler: (html) => html.replace('type="module"', "defer").replaceAll(" crossorigin", ""),
      },
    },
  ],
});
