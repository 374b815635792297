// Bundles and minifies the site's own scripts and styles with the libraries that they import.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const [nodeModules, outdir] = process.argv.slice(2);
const { buildSync } = createRequire(`${nodeModules}/`)("esbuild");
const site = fileURLToPath(new URL("..", import.meta.url));
const shared = { absWorkingDir: site, nodePaths: [nodeModules], outdir, bundle: true, minify: true };
const target = ["chrome105", "firefox121", "safari16.4"];

const modules = ["js/page.js", "js/worker.js", "js/sandbox.js"];
buildSync({ ...shared, target, entryPoints: modules, format: "esm", splitting: true, external: ["./vendor/*"] });
// The boot script must run in a browser that is too old for the rest, to tell its user so.
buildSync({ ...shared, target: "es2015", entryPoints: ["js/boot.js", "js/service-worker.js"] });

// Panels' styles come after the shared ones, which they refine.
const first = ["theme.css", "layout.css", "controls.css", "figures.css"];
const sheets = new Set([...first, ...readdirSync(`${site}/styles`).sort()]);
const contents = [...sheets].map((name) => `@import "./${name}";`).join("");
const stdin = { contents, resolveDir: `${site}/styles`, loader: "css" };
buildSync({ ...shared, target, stdin, outdir: undefined, outfile: `${outdir}/style.css` });
