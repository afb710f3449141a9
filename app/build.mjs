// Builds dist/ from src/ and static/. The same sources always give the same bytes.
import { createHash } from "node:crypto";
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { build } from "esbuild";

process.chdir(import.meta.dirname);

/** What goes into dist/, by name. */
const files = new Map();

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  target: ["safari16.4", "chrome111", "firefox115"],
  // Paths feed the hashes in file names, so they must not depend on where node_modules really is.
  preserveSymlinks: true,
  external: ["../icon.svg"],
  outdir: "dist",
  write: false,
  metafile: true,
};

async function bundle(options) {
  const { outputFiles, metafile } = await build({ ...common, ...options });
  for (const file of outputFiles) files.set(relative("dist", file.path), file.contents);
  return metafile.outputs;
}

/**
 * esbuild makes a chunk for each set of screens that share some code, which would cut the first load into
 * dozens of files, and each takes a Lambda. With all the later code importing the entry, it stays in one piece.
 */
async function oneFirstChunk(entry) {
  const { metafile } = await build({ ...common, entryPoints: [entry], minify: false });
  const first = new Set([entry]);
  for (const path of first) {
    for (const { kind, path: next } of metafile.inputs[path].imports) {
      if (kind === "import-statement" && next in metafile.inputs) first.add(next);
    }
  }
  const importEntry = ({ path }) =>
    first.has(relative(".", path))
      ? undefined
      : { contents: `import ${JSON.stringify(resolve(entry))};\n${readFileSync(path)}`, loader: "default" };
  return { name: "one-first-chunk", setup: ({ onLoad }) => onLoad({ filter: /\.tsx?$/ }, importEntry) };
}

/** Builds the page's code, and returns the tags that load it. */
async function buildPage() {
  const outputs = await bundle({
    entryPoints: ["src/main.tsx"],
    format: "esm",
    splitting: true,
    entryNames: "assets/[name]-[hash]",
    chunkNames: "assets/[name]-[hash]",
    plugins: [await oneFirstChunk("src/main.tsx")],
  });
  const url = (path) => relative("dist", path);
  const [script, main] = Object.entries(outputs).find(([, output]) => output.entryPoint === "src/main.tsx");
  // Chromium then compiles the first chunk off the page's thread, and keeps all of it for the next open.
  for (const { path } of main.imports.filter(({ kind }) => kind === "import-statement")) {
    files.set(
      url(path),
      Buffer.concat([Buffer.from("//# allFunctionsCalledOnLoad\n"), files.get(url(path))]),
    );
  }
  // The main style sheet already holds those of the code that loads on demand.
  for (const path of Object.keys(outputs)) {
    if (path.endsWith(".css") && path !== main.cssBundle) files.delete(url(path));
  }
  return [
    `<link rel="stylesheet" href="${url(main.cssBundle)}" />`,
    ...main.imports
      .filter(({ kind }) => kind === "import-statement")
      .map(({ path }) => `<link rel="modulepreload" href="${url(path)}" />`),
    `<script type="module" src="${url(script)}"></script>`,
  ];
}

/** The service worker runs the features' handlers but draws nothing, so their screens stay out of it. */
const withoutScreens = {
  name: "without-screens",
  setup({ onResolve }) {
    onResolve({ filter: /\.tsx$/ }, ({ kind, path, importer }) =>
      kind === "dynamic-import"
        ? { path, external: true }
        : { errors: [{ text: `${importer} runs in the service worker: load ${path} with import()` }] },
    );
  },
};

const tags = await buildPage();
await bundle({ entryPoints: globSync("src/**/*.worker.ts").toSorted(), entryNames: "[name]" });
for (const path of globSync("static/*")) files.set(basename(path), readFileSync(path));
files.set(
  "index.html",
  readFileSync("src/index.html", "utf8").replace("<!-- bundle -->", tags.join("\n    ")),
);

const names = [...files.keys()].toSorted();
const hash = createHash("sha256");
for (const name of names) hash.update(name).update(files.get(name));
await bundle({
  entryPoints: { sw: "src/service-worker.ts" },
  define: { BUNDLE: JSON.stringify({ id: hash.digest("hex").slice(0, 12), files: names }) },
  plugins: [withoutScreens],
});

rmSync("dist", { recursive: true, force: true });
for (const [name, contents] of files) {
  mkdirSync(dirname(join("dist", name)), { recursive: true });
  writeFileSync(join("dist", name), contents);
}
