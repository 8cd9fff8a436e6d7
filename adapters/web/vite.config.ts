import { defineConfig } from "vite";

export default defineConfig({
  // web.go puts a fresh nonce in its place.
  html: { cspNonce: "__NONCE__" },
  build: {
    // The content security policy takes no font from a data: URL.
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox128", "safari17.5"],
    reportCompressedSize: false,
    // scripts/dist ships this list of what is bundled.
    license: true,
    // A test holds the first page to its compressed size instead.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
