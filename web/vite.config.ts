import { mkdir, readFile, writeFile } from "node:fs/promises";
import subsetFont from "subset-font";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import manifest from "../package.json" with { type: "json" };

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** A file host sends no headers of ours, so the policy goes in the page. */
function contentSecurityPolicy(): Plugin {
  return {
    name: "content-security-policy",
    apply: "build",
    transformIndexHtml: () => [
      {
        tag: "meta",
        attrs: { "http-equiv": "Content-Security-Policy", content: POLICY },
        injectTo: "head-prepend",
      },
    ],
    // CodeMirror styles a document by an inline <style>, which the policy forbids, and a shadow
    // root by a constructed sheet, which it allows. This makes it do the latter everywhere.
    transform(code, id) {
      if (!id.endsWith("/style-mod/src/style-mod.js")) return;
      const onlyShadowRoots = "!root.head && root.adoptedStyleSheets";
      if (!code.includes(onlyShadowRoots)) this.error("style-mod no longer picks sheets this way.");
      return code.replace(onlyShadowRoots, "root.adoptedStyleSheets");
    },
  };
}

/** The first releases with popovers, which public/check-browser.js looks for. */
const OLDEST = { Chrome: 114, Edge: 114, Firefox: 125, Safari: 17 };
const oldest = Object.entries(OLDEST);

function nameOldestBrowsers(): Plugin {
  const names = oldest.map(([name, version]) => `${name} ${version}`);
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
  return {
    name: "name-oldest-browsers",
    transformIndexHtml: (html) => html.replace("OLDEST_BROWSERS", list),
  };
}

/** The characters are those of the `unicode-range` in src/styles/fonts.css. */
function basicFonts(): Plugin {
  const ascii = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
  const folder = new URL("../build/fonts/", import.meta.url);
  async function cut(font: string): Promise<void> {
    const whole = `../node_modules/@fontsource/${font}/files/${font}-latin-400-normal.woff2`;
    const basic = await subsetFont(await readFile(new URL(whole, import.meta.url)), `${ascii}·×…`);
    await writeFile(new URL(`${font}-basic.woff2`, folder), basic);
  }
  return {
    name: "basic-fonts",
    async buildStart() {
      await mkdir(folder, { recursive: true });
      for (const font of ["source-code-pro", "source-serif-4"]) await cut(font);
    },
  };
}

export default defineConfig({
  base: "./",
  define: { __VERSION__: JSON.stringify(manifest.version) },
  build: {
    target: [
      ...oldest.map(([name, version]) => name.toLowerCase() + version),
      `ios${OLDEST.Safari}`,
    ],
    assetsInlineLimit: 0,
    // On a busy machine it would warn of slow plugins.
    rolldownOptions: { checks: { bundlerTimings: false } },
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
  plugins: [
    contentSecurityPolicy(),
    nameOldestBrowsers(),
    basicFonts(),
    VitePWA({
      registerType: "prompt",
      injectRegister: false,
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,woff2,svg}"],
        // A build without optimization has a core past the usual 2 MiB.
        maximumFileSizeToCacheInBytes: 8 << 20,
        clientsClaim: true,
        inlineWorkboxRuntime: true,
        ignoreURLParametersMatching: [/./],
        // Other pages under the same path are not ours to answer for.
        navigateFallback: null,
        // A tab of the release before asks for files that src/state/offline.ts has put aside.
        runtimeCaching: [
          {
            urlPattern: /\/assets\/[^/]+-[\w-]{8}\.\w+$/,
            handler: "CacheFirst",
            options: { cacheName: "relax-playground.earlier" },
          },
        ],
      },
    }),
  ],
});
