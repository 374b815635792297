// The engine's packs: gzipped tar files, listed in packs.json.
import { obtain, openCache, responseOf, wasmKey } from "./downloads.js";

const TAR_BLOCK = 512;

export class Packs {
  #site;
  #index;
  #report;
  #progress = new Map();

  /** `report` gets the bytes received and wanted, over all packs asked for so far. */
  constructor(site, report) {
    this.#site = site;
    this.#report = report;
    this.#index = fetch(new URL("packs.json", site)).then((response) => response.json());
  }

  async has(name) {
    return name in (await this.#index);
  }

  /** The pack's files, as a Map from path to bytes. */
  async open(name) {
    const file = (await this.#index)[name];
    const advance = (received) => {
      this.#progress.set(name, { received, size: file.size });
      const sum = (key) => [...this.#progress.values()].reduce((total, pack) => total + pack[key], 0);
      this.#report(sum("received"), sum("size"));
    };
    advance(0);
    const response = await obtain(this.#site, file, advance);
    advance(file.size);
    const tar = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    return untar(new Uint8Array(tar));
  }

  /**
   * A pack's WebAssembly as a Response. Browsers keep the machine code of what they fetched from an address,
   * so it is stored for the service worker to answer with on later visits.
   */
  async wasm(name, bytes, isServed) {
    const key = wasmKey(this.#site, (await this.#index)[name]);
    const cache = await openCache(this.#site);
    const response = () => responseOf(bytes, "application/wasm");
    if (!(await cache?.match(key).catch(() => null))) {
      cache?.put(key, response()).catch(() => {});
      return response();
    }
    const served = isServed && (await fetch(key).catch(() => null));
    return served?.ok ? served : response();
  }
}

function untar(tar) {
  const files = new Map();
  const decoder = new TextDecoder();
  for (let at = 0; tar[at]; ) {
    const field = (start, length) => decoder.decode(tar.subarray(at + start, at + start + length)).split("\0")[0];
    const [folder, name, size] = [field(345, 155), field(0, 100), parseInt(field(124, 12), 8)];
    at += TAR_BLOCK;
    files.set(folder ? `${folder}/${name}` : name, tar.subarray(at, at + size));
    at += Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
  }
  return files;
}
