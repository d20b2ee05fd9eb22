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

export default defineConfig({
  base: "./",
  define: { __VERSION__: JSON.stringify(manifest.version) },
  build: {
    target: [
      ...oldest.map(([name, version]) => name.toLowerCase() + version),
      `ios${OLDEST.Safari}`,
    ],
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
  plugins: [
    contentSecurityPolicy(),
    nameOldestBrowsers(),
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
