// OpenCV.js holds its WebAssembly in a 12 MB string. As a file of its own it is smaller and starts sooner.
import { readFileSync, writeFileSync } from "node:fs";

const [nodeModules, folder] = process.argv.slice(2);
const source = readFileSync(`${nodeModules}/@opencvjs/web/lib/opencv_js.js`, "utf8");

const call = "binaryDecode('";
const start = source.indexOf(call);
let end = start + call.length;
while (source[end] !== "'") end += source[end] === "\\" ? 2 : 1;

const characters = Function(`return ${source.slice(start + call.length - 1, end + 1)}`)();
// The original decodes a character above 255 as a zero byte.
const bytes = Uint8Array.from({ length: characters.length }, (_, index) => {
  const code = characters.charCodeAt(index);
  return code > 255 ? 0 : code;
});
if (!WebAssembly.validate(bytes)) throw new Error("OpenCV's WebAssembly was not where it used to be.");

writeFileSync(`${folder}/opencv.wasm`, bytes);
writeFileSync(`${folder}/opencv.mjs`, `${source.slice(0, start)}Module.takeWasm()${source.slice(end + 2)}`);
