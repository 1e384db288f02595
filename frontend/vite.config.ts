import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

// The page loads nothing from outside, so text from a model cannot carry data out in an address.
const policy = [
  "default-src 'self'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "style-src 'self' 'unsafe-inline'",
  "frame-src http://127.0.0.1:*", // for apps; the page narrows it to their port
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const shipped: Plugin = {
  name: "gander:shipped",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy }, injectTo: "head-prepend" },
  ],
  // Go cannot embed a folder that is missing, and Vite empties this one.
  generateBundle() {
    this.emitFile({ type: "asset", fileName: ".gitkeep", source: "" });
  },
};

export default defineConfig({
  plugins: [react(), tailwindcss(), shipped],
  server: { fs: { allow: [".", "../assets", "../backend/platform/locale"] } },
  // The bundle is read from memory and not over a network.
  build: { reportCompressedSize: false, chunkSizeWarningLimit: 1000 },
  test: { environment: "jsdom", include: ["src/**/*.test.{ts,tsx}"], setupFiles: ["src/test-setup.ts"] },
});
